package dev.muster.runtime.link;

import dev.muster.core.Node;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import java.util.List;

/** Opens a plm for where Muster is on the other hosts: at the head's path, under {@code --prefix}, or not at all. */
public final class Starters {
    private Starters() {}

    public static Starter open(Plm plm, Node node, Installation heads, Starter.Listener listener) {
        if (node.get(Frameworks.PRELOAD)) {
            return node.facility(MusterSender.class).open(plm, node, heads, listener);
        }
        String prefix = node.get(Frameworks.PREFIX);
        return plm.open(node, prefix.isEmpty() ? heads.daemonCommand() : heads.daemonCommandAt(prefix), listener);
    }

    /** Opens a plm whose streams the caller needs. One that has none gives way at once, if another may follow it. */
    public static Starter openForStreams(Plm plm, Node node, List<String> command, Starter.Listener listener) {
        Starter starter = plm.open(node, command, listener);
        if (starter instanceof FallbackStarter twoWays) {
            twoWays.needStreams();
        }
        return starter;
    }
}
