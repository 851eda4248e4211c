package dev.muster.grpcomm.shared;

import dev.muster.core.Ranges;
import java.util.ArrayList;
import java.util.List;

/**
 * In step i, a peer swaps all that it has with the one whose position differs in bit i. Those past the largest power of
 * two hand their part in first, and get the result last.
 */
public final class RecursiveDoubling {
    private RecursiveDoubling() {}

    public static List<Step> steps(Peers peers, int self) {
        Ranges daemons = peers.daemons();
        int size = daemons.size();
        int core = Integer.highestOneBit(size);
        int position = daemons.indexOf(self);
        if (position >= core) {
            return Step.handIn(daemons.get(position - core), peers.behind(0, size));
        }
        Ranges extra = position + core < size ? Ranges.of(daemons.get(position + core)) : Ranges.NONE;
        List<Step> steps = new ArrayList<>();
        steps.add(Step.collect(extra, _ -> peers.behind(position + core, 1)));
        for (int bit = 0; 1 << bit < core; bit++) {
            int width = 1 << bit;
            Ranges partner = Ranges.of(daemons.get(position ^ width));
            int first = (position ^ width) & -width;
            int extras = Math.clamp(size - core - first, 0, width);
            steps.add(new Step(
                    Step.FIRST_EXCHANGE + bit,
                    partner,
                    partner,
                    Flow.POOL,
                    _ -> peers.behind(first, width).union(peers.behind((first + core) % size, extras))));
        }
        steps.add(Step.release(extra));
        return steps;
    }
}
