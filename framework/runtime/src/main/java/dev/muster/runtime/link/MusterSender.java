package dev.muster.runtime.link;

import dev.muster.core.Node;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.runtime.Installation;

/** A node's facility for {@code --preload-muster}. */
public interface MusterSender {
    /** Returns a starter that uses the plm, and first sends Muster to each host that lacks it. */
    Starter open(Plm plm, Node node, Installation heads, Starter.Listener listener);

    /** For {@code muster doctor}: refuses if this process runs from a copy that has been damaged since it came. */
    default void examine() {}
}
