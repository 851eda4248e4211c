package dev.muster.posix.process;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the children of a process inherit from it, and Muster does not set for each job. */
public final class InheritedState {
    private static final String CPUS = "set of CPUs";
    private static final int NICE_FIELD = 16;

    /** The labels in /proc/PID/limits, by the options of ulimit. */
    private static final Map<String, String> LIMITS = Map.of(
            "ulimit -t", "Max cpu time",
            "ulimit -d", "Max data size",
            "ulimit -u", "Max processes",
            "ulimit -l", "Max locked memory",
            "ulimit -v", "Max address space");

    /** By the words for a user. */
    private final Map<String, Object> values = new LinkedHashMap<>();

    public InheritedState(OtherProcess process) {
        LIMITS.forEach((option, label) -> values.put(option, ProcessTable.wordAfter(process.text("limits"), label)));
        String status = process.text("status");
        values.put("group", ProcessTable.restOfLine(status, "Gid:"));
        values.put("list of groups", ProcessTable.restOfLine(status, "Groups:"));
        values.put(CPUS, ProcessTable.restOfLine(status, "Cpus_allowed_list:"));
        String stat = process.text("stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", NICE_FIELD + 2);
        values.put("nice value", fields.length > NICE_FIELD ? fields[NICE_FIELD] : "");
        values.put("mount namespace", process.link("ns/mnt"));
        values.put("network namespace", process.link("ns/net"));
    }

    /** Names all that differs, in order. */
    public List<String> differencesFrom(InheritedState other, boolean withCpus) {
        List<String> names = new ArrayList<>();
        values.forEach((name, value) -> {
            if (!value.equals(other.values.get(name)) && (withCpus || !name.equals(CPUS))) {
                names.add(name);
            }
        });
        names.sort(null);
        return names;
    }
}
