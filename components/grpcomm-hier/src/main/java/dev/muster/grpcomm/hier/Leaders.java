package dev.muster.grpcomm.hier;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.grpcomm.schedule.Payload;
import dev.muster.grpcomm.schedule.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The racks' leaders, each of which speaks for its whole rack. */
final class Leaders {
    private final Map<Integer, Ranges> racks;
    private final int[] leaders;

    Leaders(Map<Integer, Ranges> racks) {
        this.racks = racks;
        leaders = Ranges.of(racks.keySet()).toArray();
    }

    Ranges followersOf(int leader) {
        Ranges rack = rackOf(leader);
        return rack.slice(1, rack.size());
    }

    /**
     * Each step doubles the racks that a leader holds. A power of two of leaders swap in pairs, which needs half the
     * connections. Any other number send round a circle, and the last step brings only the racks that are missing.
     */
    List<Step> exchange(int self) {
        int position = Arrays.binarySearch(leaders, self);
        int rest = leaders.length - Integer.highestOneBit(leaders.length);
        List<Step> steps = new ArrayList<>();
        for (int held = 1; held < leaders.length; held *= 2) {
            int to = rest == 0 ? position ^ held : position - held;
            int from = rest == 0 ? to : position + held;
            int first = rest == 0 ? from & -held : from;
            int count = Math.min(held, leaders.length - held);
            Payload whole = (rest & held) == 0 ? Payload.ALL : Payload.ALL_AND_MARK;
            steps.add(Step.exchange(Step.FIRST_FREE_ROUND + steps.size(), Ranges.of(at(to)), Ranges.of(at(from)))
                    .with(count < held ? Payload.UP_TO_MARK : whole)
                    .bringing(_ -> membersOfRacks(first, count)));
        }
        return steps;
    }

    private Ranges membersOfRacks(int first, int count) {
        Ranges members = Ranges.NONE;
        for (int position = first; position < first + count; position++) {
            members = members.union(rackOf(at(position)));
        }
        return members;
    }

    private int at(int position) {
        return leaders[Math.floorMod(position, leaders.length)];
    }

    private Ranges rackOf(int leader) {
        return requireNonNull(racks.get(leader));
    }
}
