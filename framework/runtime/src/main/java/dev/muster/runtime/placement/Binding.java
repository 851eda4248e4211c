package dev.muster.runtime.placement;

import dev.muster.rmaps.Level;
import java.util.Optional;

/**
 * How ranks are to be laid out inside each node.
 *
 * @param spread the parts of a node that ranks are dealt to; the node itself if {@code --map-by} names none
 * @param ranksPerPart how many ranks each of those gets before the next does, as {@code ppr} says; else 0
 * @param cpusPerRank the value of {@code PE=}; else 0
 * @param numbering the parts across which consecutive ranks go, if {@code --rank-by} names any inside a node
 * @param target the value of {@code --bind-to}; the node itself for "none"
 * @param overload whether ranks may be bound to CPUs that others have
 */
public record Binding(
        Level spread,
        int ranksPerPart,
        int cpusPerRank,
        Optional<Level> numbering,
        Optional<Level> target,
        boolean overload) {
    public static final Binding DEFAULT = new Binding(Level.NODE, 0, 0, Optional.empty(), Optional.empty(), false);

    public static final Binding OFF = new Binding(Level.NODE, 0, 0, Optional.empty(), Optional.of(Level.NODE), false);

    /** Whether the user has said that no rank is to be bound. */
    public boolean isOff() {
        return target.orElse(Level.CORE) == Level.NODE;
    }

    /** Whether the options ask for ranks to be bound, rather than leaving that to each node. */
    public boolean isAskedFor() {
        return !isOff() && (target.isPresent() || cpusPerRank > 0);
    }
}
