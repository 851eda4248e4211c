package dev.muster.dialect.hydra;

import dev.muster.dialect.Rule;
import java.util.List;

/** How many ranks run, and on which hosts. */
final class HydraHosts {
    private HydraHosts() {}

    static List<Rule> rules() {
        return List.of(Rule.variable("HYDRA_HOST_FILE").takes("FILE").means("--mca ras_hosts_default_hostfile {FILE}"));
    }
}
