package dev.muster.runtime.daemon;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.odls.LocalRanks;
import dev.muster.runtime.Frameworks;
import dev.muster.sensor.RankHistory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** The sensors of one launch's ranks on one node. A short job ends before any is loaded. */
final class UsageWatch {
    private static final Duration START_AFTER = Duration.ofSeconds(1);

    private final List<RankHistory> histories = new ArrayList<>();
    private final Loop.Timer start;

    UsageWatch(Node node, Selector selector, LocalRanks processes, Consumer<String> warn) {

        start = node.loop().after(START_AFTER, () -> {
            try {
                selector.openAll(
                        Frameworks.SENSOR,
                        sensor -> sensor.component()
                                .watchRanks(node, processes::usage)
                                .ifPresent(histories::add),
                        warn);
            } catch (Refusal e) {
                warn.accept(e.getMessage());
            }
        });
    }

    /** Empty if nothing is known. */
    String describe(int rank) {
        StringJoiner phrases = new StringJoiner(", ");
        for (RankHistory history : histories) {
            String phrase = history.describe(rank);
            if (!phrase.isEmpty()) {
                phrases.add(phrase);
            }
        }
        return phrases.toString();
    }

    void close() {
        start.cancel();
        histories.forEach(RankHistory::close);
    }
}
