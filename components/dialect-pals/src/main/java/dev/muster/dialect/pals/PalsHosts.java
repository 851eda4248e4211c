package dev.muster.dialect.pals;

import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;
import java.util.Optional;

/** How many ranks run, and on which hosts. */
final class PalsHosts {
    private static final String PER_HOST = "PALS_PPN";
    private static final String HOST_LIST = "PALS_HOSTLIST";
    private static final String EXACT_COUNT = "Give the exact count with -n.";

    private PalsHosts() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("-n", "--np").takes("N").means("-n {N}"),
                Rule.option("--ppn").takes("N").honoured("-ppn N", PalsHosts::takePerHost),
                Rule.option("--hosts", "--host", "--hostlist").takes("LIST").means("--host {LIST}"),
                Rule.option("--hostfile", "-f").takes("FILE").means("--hostfile {FILE}"),
                Rule.option("--rankfile")
                        .takes("FILE")
                        .refused("Write lines such as 'rank 0=a slot=0-1', and give --map-by rankfile:file=FILE."),
                Rule.option("--soft").takes("COUNTS").refused(EXACT_COUNT),
                Rule.variable("PALS_SOFT").takes("COUNTS").refused(EXACT_COUNT),
                Rule.variable("PALS_NRANKS").takes("N").means("-n {N}"),
                Rule.variable(PER_HOST).takes("N").honoured("-ppn N", PalsHosts::takePerHost),
                Rule.variable(HOST_LIST)
                        .takes("LIST")
                        .honoured("--host LIST, for a job that names no hosts", HostOptions::takeHostList),
                Rule.variable("PALS_HOSTFILE")
                        .takes("FILE")
                        .honoured("--mca ras_hosts_default_hostfile FILE", PalsHosts::takeHostfile));
    }

    private static void takePerHost(Use use, Request request) {
        if (!use.text().equals("0")) {
            request.add("-ppn", use.text());
        }
    }

    /** The list counts more than the file. */
    private static void takeHostfile(Use use, Request request) {
        if (request.environment().text(HOST_LIST).orElse("").isEmpty()) {
            HostOptions.takeHostfile(use, request);
        }
    }

    static void complete(Request request) {
        if (request.has("--host")) {
            request.remove("--hostfile");
        }
        if (HostOptions.hasPolicy(request)) {
            return;
        }
        Optional<String> perHost = HostOptions.removePerHost(request, PER_HOST).filter(count -> !count.equals("0"));
        request.add("--map-by", perHost.isEmpty() ? ":cycle" : ":cycle=" + perHost.get());
        if (perHost.isEmpty() || request.programCount() > 1) {
            for (int program = 0; program < request.programCount(); program++) {
                request.program(program).add("-n", "1");
            }
        }
    }
}
