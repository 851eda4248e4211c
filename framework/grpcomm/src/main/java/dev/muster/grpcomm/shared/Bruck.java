package dev.muster.grpcomm.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * In step i, a peer sends what it has to the one 2^i places before it, and appends what the one 2^i places after it has.
 * Where the count is no power of two, a last step sends only the parts that are still missing.
 *
 * <p>Those are the first {@code rest} of the parts held. To find their end without reading them, after step i a peer
 * knows where the first {@code rest mod 2^(i+1)} end: that follows from its own cut, or from its sender's.
 */
public final class Bruck {
    /** For a step whose bit is set in the rest. */
    private static final Flow MOVE_CUT = new Flow() {
        @Override
        protected Bytes give(Holdings held) {
            return new WireWriter().number(held.cut).rest(held.all()).toBytes();
        }

        @Override
        protected void take(Holdings held, Bytes message) {
            WireReader in = new WireReader(message);
            held.cut = held.length() + in.integer();
            held.add(in.rest());
        }
    };

    private static final Flow UP_TO_CUT = new Flow() {
        @Override
        protected Bytes give(Holdings held) {
            return held.all().slice(0, held.cut);
        }
    };

    private Bruck() {}

    public static List<Step> steps(Peers peers, int self) {
        Ranges daemons = peers.daemons();
        int size = daemons.size();
        int rest = size - Integer.highestOneBit(size);
        int position = daemons.indexOf(self);
        List<Step> steps = new ArrayList<>();
        for (int bit = 0; 1 << bit < size; bit++) {
            int distance = 1 << bit;
            int sender = (position + distance) % size;
            int count = Math.min(distance, size - distance);
            Flow whole = (rest & distance) == 0 ? Flow.POOL : MOVE_CUT;
            steps.add(new Step(
                    Step.FIRST_EXCHANGE + bit,
                    Ranges.of(daemons.get(Math.floorMod(position - distance, size))),
                    Ranges.of(daemons.get(sender)),
                    count < distance ? UP_TO_CUT : whole,
                    _ -> peers.behind(sender, count)));
        }
        return steps;
    }
}
