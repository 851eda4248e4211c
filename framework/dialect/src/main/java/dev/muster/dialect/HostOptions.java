package dev.muster.dialect;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What several dialects ask and say about a job's hosts. */
public final class HostOptions {
    private static final String DEFAULT_HOSTFILE = "ras_hosts_default_hostfile";

    /** The variable that each scheduler sets in an allocation, by the name of its ras component. */
    private static final Map<String, String> OF_SCHEDULERS =
            Map.of("slurm", "SLURM_JOB_NODELIST", "pbs", "PBS_NODEFILE", "lsf", "LSB_MCPU_HOSTS", "sge", "PE_HOSTFILE");

    /** The same for the schedulers that have no component, and name a plain hostfile. */
    private static final Map<String, String> OF_OTHER_SCHEDULERS =
            Map.of("ll", "LOADL_HOSTFILE", "cobalt", "COBALT_NODEFILE");

    /** A policy that is only modifiers, or a part of a host, leaves the choice of hosts open. */
    private static final String WITHIN_HOST =
            "(?is):.*|(hwthread|core|socket|package|numa|board|l.cache)(?!.*(cycle|span)).*";

    private HostOptions() {}

    /** Whether an option of any program names hosts. */
    public static boolean namesHosts(Request request) {
        for (int index = 0; index < request.programCount(); index++) {
            Request program = request.program(index);
            if (program.has("--host") || program.has("--hostfile")) {
                return true;
            }
        }
        return request.has("--rankfile");
    }

    /** Whether a job that names no hosts gets them, with their slots, from a scheduler or a DVM. */
    public static boolean hasAllocation(Request request) {
        return request.has("--dvm") || isScheduled(request);
    }

    /** Whether it runs inside an allocation of a scheduler. */
    public static boolean isScheduled(Request request) {
        return !request.parameter("ras").orElse("").equals("hosts")
                && !schedulers(request).isEmpty();
    }

    private static List<String> schedulers(Request request) {
        Environment environment = request.environment();
        List<String> names = new ArrayList<>();
        for (Map.Entry<String, String> scheduler : OF_SCHEDULERS.entrySet()) {
            // A heterogeneous Slurm job has a list for each component.
            if (environment.text(scheduler.getValue()).isPresent()
                    || environment.text(scheduler.getValue() + "_HET_GROUP_0").isPresent()) {
                names.add(scheduler.getKey());
            }
        }
        return names;
    }

    /**
     * Takes one of Hydra's names of a resource manager. It sets {@code ras} only where that changes the hosts, since module files set
     * such a name for every run, and a job in a DVM cannot choose.
     */
    public static void takeResourceManager(Use use, Request request) {
        String name = use.text().strip();
        if (OF_OTHER_SCHEDULERS.containsKey(name)) {
            Optional<String> file = request.environment().text(OF_OTHER_SCHEDULERS.get(name));
            if (file.isPresent()) {
                request.add("--mca", DEFAULT_HOSTFILE, file.get());
            }
        } else if (!name.equals("user") && !OF_SCHEDULERS.containsKey(name)) {
            throw new Refusal(
                    "'" + name + "' is not a resource manager",
                    "Give one of user, slurm, pbs, lsf, sge, ll and cobalt.");
        }
        List<String> present = schedulers(request);
        if (!present.isEmpty() && !present.equals(List.of(name))) {
            request.add("--mca", "ras", present.contains(name) ? name : "hosts");
        }
    }

    /** Takes a variable's file for the hosts of a job that names none, even inside an allocation. */
    public static void takeHostfile(Use variable, Request request) {
        request.add("--mca", DEFAULT_HOSTFILE, variable.text());
        if (isScheduled(request)
                && !namesHosts(request)
                && request.parameter(DEFAULT_HOSTFILE).equals(Optional.of(variable.text()))) {
            request.add("--hostfile", variable.values());
        }
    }

    /** Returns the rule for the host files of Cobalt and LoadLeveler, which give way to that of the launcher's own variable. */
    public static Rule otherSchedulers(String ownVariable) {
        return Rule.variable("COBALT_NODEFILE", "LOADL_HOSTFILE")
                .takes("FILE")
                .onlyInDialect()
                .honoured("--mca " + DEFAULT_HOSTFILE + " FILE", (use, request) -> {
                    if (request.environment().text(ownVariable).isEmpty()) {
                        takeHostfile(use, request);
                    }
                });
    }

    /** Takes a variable's list for the hosts of a job that names none. */
    public static void takeHostList(Use variable, Request request) {
        if (!namesHosts(request)) {
            request.add("--host", variable.text());
        }
    }

    /** Whether one of Muster's own policies decides which host each rank gets. */
    public static boolean hasPolicy(Request request) {
        for (String policy : request.values("--map-by")) {
            if (!policy.matches(WITHIN_HOST)) {
                return true;
            }
        }
        return request.has("--rankfile")
                || request.has("-N")
                || request.has("-npersocket")
                || request.parameter("rmaps").isPresent();
    }

    /** Takes {@code -ppn} out of the request, and returns its count or else the variable's. */
    public static Optional<String> removePerHost(Request request, String variable) {
        List<String> counts = request.values("-ppn").stream().distinct().toList();
        if (counts.size() > 1) {
            // The command refuses the two.
            return Optional.empty();
        }
        request.remove("-ppn");
        List<Use> uses = request.uses(variable);
        if (counts.isEmpty()) {
            return uses.isEmpty()
                    ? Optional.empty()
                    : Optional.of(uses.getLast().text().strip());
        }
        return Optional.of(counts.getFirst());
    }
}
