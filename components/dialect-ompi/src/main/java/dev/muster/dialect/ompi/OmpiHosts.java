package dev.muster.dialect.ompi;

import dev.muster.dialect.Rule;
import java.util.List;

/** How many ranks run, and on which hosts. */
final class OmpiHosts {
    private OmpiHosts() {}

    static List<Rule> rules() {
        return List.of(Rule.variable("OMPI_MCA_orte_default_hostfile", "PRTE_MCA_prte_default_hostfile")
                .takes("FILE")
                .means("--mca ras_hosts_default_hostfile {FILE}"));
    }
}
