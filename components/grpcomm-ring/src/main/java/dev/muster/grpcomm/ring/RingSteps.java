package dev.muster.grpcomm.ring;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.grpcomm.shared.Flow;
import dev.muster.grpcomm.shared.Holdings;
import dev.muster.grpcomm.shared.Step;
import java.util.AbstractList;
import java.util.Objects;

/** A member sends its own block to the next one, and then each that it gets from the one before, but for the last. */
final class RingSteps extends AbstractList<Step> {
    private static final Flow PASS_ON = new Flow() {
        @Override
        protected Bytes give(Holdings held) {
            return held.latest();
        }
    };

    private final Ranges members;
    private final int count;
    private final int position;
    private final Ranges next;
    private final Ranges previous;

    RingSteps(Ranges members, int self) {
        this.members = members;
        count = members.size();
        position = members.indexOf(self);
        next = memberAt(1);
        previous = memberAt(-1);
    }

    @Override
    public int size() {
        return count - 1;
    }

    @Override
    public Step get(int round) {
        return new Step(Objects.checkIndex(round, size()), next, previous, PASS_ON, _ -> memberAt(-1 - round));
    }

    private Ranges memberAt(int distance) {
        return Ranges.of(members.get(Math.floorMod(position + distance, count)));
    }
}
