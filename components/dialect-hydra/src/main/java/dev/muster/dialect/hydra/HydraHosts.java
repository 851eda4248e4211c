package dev.muster.dialect.hydra;

import dev.muster.core.Refusal;
import dev.muster.dialect.HostOptions;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.List;

/** How many ranks run, and on which hosts. */
final class HydraHosts {
    private static final String ORDER = "-order-nodes";

    private HydraHosts() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("-n", "-np").takes("N").means("-n {N}"),
                Rule.option("-f", "-hostfile", "-machinefile", "-machine")
                        .takes("FILE")
                        .means("--hostfile {FILE}"),
                Rule.option("-hosts", "-host", "-hostlist", "-machines", "-machinelist")
                        .takes("LIST")
                        .means("--host {LIST}"),
                Rule.option("-ppn").takes("N").means("--map-by :cycle={N}"),
                Rule.option(ORDER)
                        .takes("ORDER")
                        .onlyInDialect()
                        .honouredLater("--map-by cycle:ascending or cycle:descending"),
                Rule.option("-skip-launch-node").means("--nolocal"),
                Rule.option("-rankmap").takes("MAP").refused("Give each rank's host in a --rankfile."),
                Rule.option("-rmk").takes("NAME").honoured("--mca ras NAME", HostOptions::takeResourceManager),
                Rule.variable("HYDRA_RMK").takes("NAME").honoured("--mca ras NAME", HostOptions::takeResourceManager),
                HostOptions.otherSchedulers("HYDRA_HOST_FILE"),
                Rule.variable("HYDRA_HOST_FILE")
                        .takes("FILE")
                        .honoured("--mca ras_hosts_default_hostfile FILE", HostOptions::takeHostfile),
                Rule.variable("HYDRA_USE_LOCALHOST").accepted("A job that names no hosts runs on this machine."));
    }

    /** Hydra goes round its list, in which a bare name is worth one rank. */
    static void complete(Request request) {
        if (!HostOptions.hasPolicy(request)) {
            request.add("--map-by", ":cycle");
        }
        for (Use use : request.uses(ORDER)) {
            if (!use.text().matches("ascending|descending")) {
                throw new Refusal(ORDER + " cannot be '" + use.text() + "'", "Give ascending or descending.");
            }
            request.onBehalfOf(use).add("--map-by", ":" + use.text());
        }
    }
}
