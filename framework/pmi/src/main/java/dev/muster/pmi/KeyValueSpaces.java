package dev.muster.pmi;

import dev.muster.core.Ranges;
import java.util.HashMap;
import java.util.Map;

/**
 * One session's key-value spaces. A rank may be a script that runs several parallel programs in turn. Each program has a
 * space of its own, because a quick rank starts the next while a slow one still reads the keys of the last.
 *
 * <p>A session that has these leaves {@link PmiHost#fence} and {@link PmiHost#barrier} over all ranks to them.
 */
public final class KeyValueSpaces {
    private final PmiHost host;
    private final Map<String, String> initial;
    private final int localSize;
    private final FenceQueue fences;
    private final DeadProcesses dead = new DeadProcesses();
    private final Map<Integer, Integer> programsOfRank = new HashMap<>();
    private final Map<Integer, KeyValueSpace> unfilled = new HashMap<>();

    /** Each space starts with the initial values, which are not sent to other nodes. */
    public KeyValueSpaces(PmiHost host, Map<String, String> initial) {
        this.host = host;
        this.initial = Map.copyOf(initial);
        localSize = host.namespace().map().ranksOn(host.node()).length;
        fences = new FenceQueue(host, localSize);
    }

    /** Returns the space of a local rank's next program. Once all have joined it, it lives as long as you hold it. */
    public KeyValueSpace join(int rank) {
        int program = programsOfRank.merge(rank, 1, Integer::sum);
        String name = host.namespace().name() + (program == 1 ? "" : "." + program);
        KeyValueSpace space =
                unfilled.computeIfAbsent(program, _ -> new KeyValueSpace(host, name, initial, fences, dead));
        if (space.admit() == localSize) {
            unfilled.remove(program);
        }
        return space;
    }

    /** Fails the fences that wait, and all later ones, and lists the ranks under {@code PMI_dead_processes}. Call it from {@link PmiSession#lost}. */
    public void lost(Ranges ranks) {
        dead.add(ranks);
        fences.lost(ranks);
    }

    /** Sends SIGUSR1 to the ranks that have joined, on which MPICH reads that key. Call it from {@link PmiSession#notifyLoss}. */
    public void notifyLoss() {
        host.signal(Ranges.of(programsOfRank.keySet()), "USR1");
    }
}
