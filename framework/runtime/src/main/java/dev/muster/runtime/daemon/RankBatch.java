package dev.muster.runtime.daemon;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Gathers a node's ranks as something happens to each, so that the head hears of them in few messages. */
final class RankBatch {
    private static final Duration GATHER = Duration.ofMillis(50);

    private final Loop loop;
    private final Consumer<Ranges> send;
    /** They are kept in order, which spares a short job the loading and running of a sort. */
    private final Set<Integer> unsent = new TreeSet<>();

    private int awaited;
    private Loop.Timer due = Loop.Timer.NONE;

    RankBatch(Loop loop, int ranks, Consumer<Ranges> send) {
        this.loop = loop;
        this.awaited = ranks;
        this.send = send;
    }

    void add(int rank) {
        unsent.add(rank);
        if (--awaited == 0) {
            flush();
        } else if (unsent.size() == 1) {
            due = loop.after(GATHER, this::flush);
        }
    }

    private void flush() {
        due.cancel();
        send.accept(Ranges.of(unsent));
        unsent.clear();
    }
}
