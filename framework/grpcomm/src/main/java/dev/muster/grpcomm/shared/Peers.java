package dev.muster.grpcomm.shared;

import dev.muster.core.Ranges;
import java.util.function.UnaryOperator;

/**
 * Daemons that exchange as equals.
 *
 * @param speakFor given some of them, the members whose contributions they bring to the exchange
 */
public record Peers(Ranges daemons, UnaryOperator<Ranges> speakFor) {
    /** Each speaks for itself. */
    public static Peers of(Ranges members) {
        return new Peers(members, UnaryOperator.identity());
    }

    /** The members behind {@code count} peers from a position on, wrapping round at the end. */
    Ranges behind(int first, int count) {
        int size = daemons.size();
        int end = first + count;
        return speakFor.apply(
                daemons.slice(first, Math.min(end, size)).union(daemons.slice(0, Math.max(end - size, 0))));
    }
}
