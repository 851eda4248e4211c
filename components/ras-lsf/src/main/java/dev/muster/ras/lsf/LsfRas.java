package dev.muster.ras.lsf;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.ras.Allocation;
import dev.muster.ras.Host;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;

/** Reads LSF's list of hosts, in which each is followed by its slots. */
@Provides(framework = Ras.FRAMEWORK, name = "lsf", priority = 20, variable = LsfRas.HOSTS)
public final class LsfRas implements Ras {
    static final String HOSTS = "LSB_MCPU_HOSTS";

    @Override
    public List<Host> allocate(Node node, List<NamedHosts> programs) {
        Optional<String> list = node.environment().text(HOSTS);
        if (list.isEmpty()) {
            return List.of();
        }
        Allocation allocation = new Allocation(new Host.Origin("the LSF allocation (" + HOSTS + ")", "bsub -n"));
        StringTokenizer words = new StringTokenizer(list.get());
        while (words.hasMoreTokens()) {
            allocation.add(HOSTS, words.nextToken(), words.hasMoreTokens() ? words.nextToken() : "");
        }
        return allocation.hosts();
    }
}
