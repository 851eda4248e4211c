package dev.muster.pmi.shared;

import dev.muster.core.Ranges;
import dev.muster.pmi.PmiHost;
import java.util.HashMap;
import java.util.Map;

/**
 * The programs that a job's ranks run one after the other. Each has a world of its own, because a quick rank starts its
 * next program while a slow one still reads the keys of the last.
 */
public final class Worlds {
    private final PmiHost host;
    private final int localSize;
    private final Barrier barrier;
    private final Map<Integer, Integer> programsOfRank = new HashMap<>();
    private final Map<Integer, World> unfilled = new HashMap<>();

    public Worlds(PmiHost host) {
        this.host = host;
        localSize = host.namespace().map().ranksOn(host.node()).length;
        barrier = new Barrier(host, localSize);
    }

    /** Returns the world of the rank's next program. Once all have joined it, it lives as long as they hold it. */
    public World join(int rank) {
        int program = programsOfRank.merge(rank, 1, Integer::sum);
        String name = host.namespace().name() + (program == 1 ? "" : "." + program);
        World world = unfilled.computeIfAbsent(program, _ -> new World(host, name, barrier));
        if (world.admit() == localSize) {
            unfilled.remove(program);
        }
        return world;
    }

    public void lost(Ranges ranks, String why) {
        barrier.lost(ranks, why);
    }
}
