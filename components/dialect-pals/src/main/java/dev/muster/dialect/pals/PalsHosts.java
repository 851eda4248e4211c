package dev.muster.dialect.pals;

import dev.muster.dialect.Rule;
import java.util.List;

/** How many ranks run, and on which hosts. */
final class PalsHosts {
    private PalsHosts() {}

    static List<Rule> rules() {
        return List.of(Rule.variable("PALS_HOSTFILE").takes("FILE").means("--mca ras_hosts_default_hostfile {FILE}"));
    }
}
