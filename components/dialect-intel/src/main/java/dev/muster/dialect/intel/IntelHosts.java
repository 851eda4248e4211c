package dev.muster.dialect.intel;

import dev.muster.dialect.Rule;
import java.util.List;

/** How many ranks run, and on which hosts. */
final class IntelHosts {
    private IntelHosts() {}

    static List<Rule> rules() {
        return List.of(
                Rule.variable("I_MPI_HYDRA_HOST_FILE").takes("FILE").means("--mca ras_hosts_default_hostfile {FILE}"));
    }
}
