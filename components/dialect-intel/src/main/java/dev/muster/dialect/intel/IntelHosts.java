package dev.muster.dialect.intel;

import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;
import java.util.Optional;

/** How many ranks run, and on which hosts. */
final class IntelHosts {
    private static final String PER_HOST = "I_MPI_PERHOST";
    private static final String RESPECT = "I_MPI_JOB_RESPECT_PROCESS_PLACEMENT";
    private static final String MACHINEFILE = "-machinefile";
    private static final String ROUND_ROBIN = "-rr";
    private static final String EACH_CORE = "allcores";
    private static final String EACH_THREAD = "all";

    private IntelHosts() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("-n", "-np").takes("N").means("-n {N}"),
                Rule.option("-f", "-hostfile")
                        .takes("FILE")
                        .honoured("--hostfile FILE, with a rank for each core of each entry", IntelHosts::takeFile),
                Rule.option(MACHINEFILE, "-machine")
                        .takes("FILE")
                        .honoured("--hostfile FILE, whose counts hold whatever -ppn says", IntelHosts::takeFile),
                Rule.option("-hosts", "-host", "-hostlist", "-machines", "-machinelist", "-hosts-group")
                        .takes("LIST")
                        .honoured("--host LIST", IntelHosts::takeList),
                Rule.option("-ppn", "-perhost", "-grr").takes("N").means("-ppn {N}"),
                Rule.option(ROUND_ROBIN).means("-ppn 1"),
                Rule.option("-nolocal").means("--nolocal"),
                Rule.option("-print-rank-map").means("--mca rmaps_base_display_map 1"),
                Rule.option("-rmk").takes("NAME").honoured("--mca ras NAME", HostOptions::takeResourceManager),
                Rule.variable("I_MPI_HYDRA_RMK")
                        .takes("NAME")
                        .honoured("--mca ras NAME", HostOptions::takeResourceManager),
                HostOptions.otherSchedulers("I_MPI_HYDRA_HOST_FILE"),
                Rule.variable("I_MPI_HYDRA_HOST_FILE")
                        .takes("FILE")
                        .honoured("--mca ras_hosts_default_hostfile FILE", HostOptions::takeHostfile),
                Rule.variable("I_MPI_HYDRA_HOSTS_GROUP")
                        .takes("LIST")
                        .honoured("--host LIST, for a job that names no hosts", HostOptions::takeHostList),
                Rule.variable(PER_HOST)
                        .takes("N")
                        .evenIfPassed()
                        .honoured("-ppn N, where N may be all or allcores", IntelHosts::takePerHost),
                Rule.variable(RESPECT)
                        .takes("1")
                        .evenIfPassed()
                        .honouredLater(
                                "With 0, -ppn holds inside an allocation too, whose own counts otherwise decide."));
    }

    /** Of a file and a list, the later one counts. */
    private static void takeFile(Use use, Request request) {
        request.remove("--host");
        request.add("--hostfile", use.values());
    }

    private static void takeList(Use use, Request request) {
        request.remove("--hostfile");
        request.add("--host", use.values());
    }

    /** A rank for each core is the default, with or without this dialect. */
    private static void takePerHost(Use use, Request request) {
        String count = use.text().strip();
        if (count.equals(EACH_THREAD)) {
            if (!request.has("-ppn") && !HostOptions.hasPolicy(request) && !keepsCounts(request)) {
                request.add("--map-by", ":cycle=hwthread");
            }
        } else if (!count.equals(EACH_CORE)) {
            request.add("-ppn", count);
        }
    }

    /** Whether the counts of a machine file or of a scheduler decide, whatever the ranks per host are said to be. */
    private static boolean keepsCounts(Request request) {
        if (HostOptions.namesHosts(request) || !HostOptions.isScheduled(request)) {
            return !request.uses(MACHINEFILE).isEmpty()
                    && request.has("--hostfile")
                    && request.uses(ROUND_ROBIN).isEmpty();
        }
        List<Use> respect = request.uses(RESPECT);
        return respect.isEmpty() || respect.getLast().isOn();
    }

    private static void explainGivingWay(Request request) {
        String reason = HostOptions.namesHosts(request)
                ? "The machine file's counts hold. With -f in its place, this one does."
                : "The scheduler's counts hold, unless " + RESPECT + " is 0.";
        for (String name : List.of("-ppn", ROUND_ROBIN, PER_HOST)) {
            for (Use use : request.uses(name)) {
                request.onBehalfOf(use).explainNoEffect(reason);
            }
        }
    }

    static void complete(Request request) {
        if (HostOptions.hasPolicy(request)) {
            return;
        }
        Optional<String> perHost = HostOptions.removePerHost(request, PER_HOST);
        boolean allocated = HostOptions.hasAllocation(request) && !HostOptions.namesHosts(request);
        // With several programs, Intel's mpiexec asks no host for its cores that is in a file or has a count.
        List<String> lists = request.values("--host");
        boolean counted = !lists.isEmpty() && String.join(",", lists).matches("([^,:]+:[0-9]+,?)++");
        boolean asksCores = !allocated && (request.programCount() == 1 || !(counted || request.has("--hostfile")));
        if (keepsCounts(request)) {
            explainGivingWay(request);
        }
        if (keepsCounts(request) || (perHost.isEmpty() && !asksCores)) {
            request.add("--map-by", ":cycle");
            return;
        }
        String count = perHost.orElse(EACH_CORE);
        request.add(
                "--map-by",
                ":cycle=" + (count.equals(EACH_CORE) ? "core" : count.equals(EACH_THREAD) ? "hwthread" : count));
        if (request.has("--host")) {
            request.add("--map-by", ":repeats");
        }
    }
}
