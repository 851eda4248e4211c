package dev.muster.posix.process;

import dev.muster.core.Environment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a plain run takes from its caller's process, and a DVM cannot set for each job. */
public final class InheritedState {
    private static final String CPUS = "set of CPUs";
    private static final String ALLOCATION = "scheduler's allocation";
    private static final String PARAMETER = "MUSTER_MCA_";
    private static final int NICE_FIELD = 16;
    private static final int POLICY_FIELD = 38;

    private static final List<String> OF_ALLOCATION =
            List.of("SLURM_JOB_ID", "SLURM_JOB_NODELIST", "PBS_NODEFILE", "PE_HOSTFILE", "LSB_MCPU_HOSTS");

    /** The labels in /proc/PID/limits, by the options of ulimit. */
    private static final Map<String, String> LIMITS = Map.of(
            "ulimit -t", "Max cpu time",
            "ulimit -d", "Max data size",
            "ulimit -u", "Max processes",
            "ulimit -l", "Max locked memory",
            "ulimit -v", "Max address space");

    /** By the words for a user. */
    private final Map<String, Object> values = new LinkedHashMap<>();

    private final Environment variables;

    /** It is empty where Yama hides it. */
    private final String personality;

    public InheritedState(OtherProcess process, Environment variables) {
        this.variables = variables;
        LIMITS.forEach((option, label) -> values.put(option, ProcessTable.wordAfter(process.text("limits"), label)));
        String status = process.text("status");
        values.put("group", ProcessTable.restOfLine(status, "Gid:"));
        values.put("list of groups", ProcessTable.restOfLine(status, "Groups:"));
        values.put(CPUS, ProcessTable.restOfLine(status, "Cpus_allowed_list:"));
        String stat = process.text("stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", POLICY_FIELD + 2);
        values.put("nice value", fields.length > NICE_FIELD ? fields[NICE_FIELD] : "");
        values.put("scheduling policy", fields.length > POLICY_FIELD ? fields[POLICY_FIELD] : "");
        values.put("root folder", process.link("root"));
        values.put("mount namespace", process.link("ns/mnt"));
        values.put("network namespace", process.link("ns/net"));
        values.put("IPC namespace", process.link("ns/ipc"));
        values.put("MUSTER_PLUGIN_PATH", variables.text("MUSTER_PLUGIN_PATH").orElse(""));
        values.put(ALLOCATION, OF_ALLOCATION.stream().map(variables::text).toList());
        personality = process.text("personality");
    }

    /** Names, in order, all that a job of this process would get otherwise from the DVM. */
    public List<String> differencesFrom(InheritedState dvm) {
        // A rank has a part of its job's CPUs and hosts, which says nothing of the jobs that it starts.
        boolean inRank = variables.bytes("MUSTER_JOB") != null;
        List<String> names = new ArrayList<>();
        values.forEach((name, value) -> {
            if (!value.equals(dvm.values.get(name)) && !(inRank && (name.equals(CPUS) || name.equals(ALLOCATION)))) {
                names.add(name);
            }
        });
        if (!personality.isEmpty() && !dvm.personality.isEmpty() && !personality.equals(dvm.personality)) {
            names.add("personality");
        }
        for (String name : dvm.variables.names()) {
            if (name.startsWith(PARAMETER) && variables.bytes(name) == null && !inRank) {
                names.add(name);
            }
        }
        names.sort(String.CASE_INSENSITIVE_ORDER);
        return names;
    }

    /** Says why a job with these differences is not run in a DVM. */
    public static String explain(List<String> differences) {
        return "the job would have the DVM's " + String.join(" and ", differences) + ", and not yours";
    }
}
