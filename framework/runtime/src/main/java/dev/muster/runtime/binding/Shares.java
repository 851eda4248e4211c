package dev.muster.runtime.binding;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.List;

/** Divides a node among its ranks, as evenly as its sockets, NUMA nodes and cores allow. */
final class Shares {
    private static final List<Level> LEVELS = List.of(Level.PACKAGE, Level.NUMA, Level.CORE, Level.HWTHREAD);

    private Shares() {}

    /** Returns the shares in the machine's order. More ranks than hardware threads take the cores in turn. */
    static List<Ranges> of(Topology machine, int ranks) {
        List<Ranges> shares = new ArrayList<>();
        if (ranks <= machine.cpus().size()) {
            divide(machine, 0, ranks, shares);
        } else {
            List<Ranges> cores = CpuAssigner.cpusOf(machine, Level.CORE);
            for (int rank = 0; rank < ranks; rank++) {
                shares.add(cores.get(rank % cores.size()));
            }
        }
        return shares;
    }

    private static void divide(Topology whole, int depth, int ranks, List<Ranges> shares) {
        List<Topology> parts = whole.parts(LEVELS.get(depth));
        if (ranks <= parts.size()) {
            int next = 0;
            for (int left = ranks; left > 0; left--) {
                Ranges share = Ranges.NONE;
                for (int end = next + Math.ceilDiv(parts.size() - next, left); next < end; next++) {
                    share = share.union(parts.get(next).cpus());
                }
                shares.add(share);
            }
            return;
        }
        int[] ranksOfPart = apportion(parts, ranks, LEVELS.get(depth) == Level.CORE);
        for (int part = 0; part < parts.size(); part++) {
            divide(parts.get(part), depth + 1, ranksOfPart[part], shares);
        }
    }

    /** Each rank goes where it gets most threads. Of equal cores the last are split first, so that the first ranks keep whole ones. */
    private static int[] apportion(List<Topology> parts, int ranks, boolean lastFirst) {
        int[] threads = new int[parts.size()];
        for (int part = 0; part < threads.length; part++) {
            threads[part] = parts.get(part).cpus().size();
        }
        int[] ranksOfPart = new int[threads.length];
        for (int rank = 0; rank < ranks; rank++) {
            int best = 0;
            for (int part = 1; part < threads.length; part++) {
                int gain = threads[part] * (ranksOfPart[best] + 1) - threads[best] * (ranksOfPart[part] + 1);
                best = gain > 0 || (gain == 0 && lastFirst) ? part : best;
            }
            ranksOfPart[best]++;
        }
        return ranksOfPart;
    }
}
