package dev.muster.grpcomm.ring;

import dev.muster.core.Ranges;
import dev.muster.grpcomm.schedule.Payload;
import dev.muster.grpcomm.schedule.Step;
import java.util.AbstractList;
import java.util.Objects;

/** A member sends its own block to the next one, and then each that it gets from the one before, but for the last. */
final class RingSteps extends AbstractList<Step> {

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
        return Step.exchange(Objects.checkIndex(round, size()), next, previous)
                .with(Payload.LATEST)
                .bringing(_ -> memberAt(-1 - round));
    }

    private Ranges memberAt(int distance) {
        return Ranges.of(members.get(Math.floorMod(position + distance, count)));
    }
}
