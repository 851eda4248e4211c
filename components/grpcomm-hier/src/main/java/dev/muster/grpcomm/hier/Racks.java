package dev.muster.grpcomm.hier;

import dev.muster.core.Ranges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Divides a group into racks, each led by its first member. Members with one label are one rack, wherever they stand. For
 * the others, the group is cut into runs of ceil(sqrt n) neighbours, and those without a label in one run are one rack.
 */
final class Racks {
    private final Ranges members;
    private final IntFunction<String> labelOf;
    private final int runLength;

    Racks(Ranges members, IntFunction<String> labelOf) {
        this.members = members;
        this.labelOf = labelOf;
        this.runLength = (int) Math.ceil(Math.sqrt(members.size()));
    }

    /** For a member without a label, this looks no further than its run. */
    int leaderOf(int member) {
        String label = labelOf.apply(member);
        int position = label.isEmpty() ? members.indexOf(member) / runLength * runLength : 0;
        while (!labelOf.apply(members.get(position)).equals(label)) {
            position++;
        }
        return members.get(position);
    }

    /** Returns each rack's members by its leader. This looks at every member, so only leaders ask. */
    Map<Integer, Ranges> byLeader() {
        Map<String, List<Integer>> labelled = new HashMap<>();
        Map<Integer, List<Integer>> runs = new HashMap<>();
        int[] all = members.toArray();
        for (int position = 0; position < all.length; position++) {
            String label = labelOf.apply(all[position]);
            List<Integer> rack = label.isEmpty()
                    ? runs.computeIfAbsent(position / runLength, _ -> new ArrayList<>())
                    : labelled.computeIfAbsent(label, _ -> new ArrayList<>());
            rack.add(all[position]);
        }
        List<List<Integer>> racks = new ArrayList<>(labelled.values());
        racks.addAll(runs.values());
        Map<Integer, Ranges> byLeader = new HashMap<>();
        for (List<Integer> rack : racks) {
            byLeader.put(rack.getFirst(), Ranges.of(rack));
        }
        return byLeader;
    }
}
