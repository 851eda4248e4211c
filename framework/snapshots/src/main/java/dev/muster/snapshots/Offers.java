package dev.muster.snapshots;

import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The snapshots from which a launch may restore. The head has them, and a daemon asks it for one rank's record. */
public final class Offers {
    private final Messenger messenger;
    private final String askTag;
    private final String answerTag;
    private final Map<SnapshotId, Snapshot> offered = new HashMap<>();
    private final Map<Long, Consumer<Optional<SavedRank>>> asked = new HashMap<>();
    private long nextQuestion;

    Offers(Messenger messenger, String component) {
        this.messenger = messenger;
        this.askTag = "sstore." + component + ".which";
        this.answerTag = "sstore." + component + ".record";
        messenger.listen(askTag, (from, in) -> {
            WireWriter out = new WireWriter().number(in.number());
            find(SnapshotId.read(in), in.integer()).ifPresent(rank -> rank.write(out));
            messenger.send(from, answerTag, Lane.BULK, out.toBytes());
        });
        messenger.listen(answerTag, (_, in) -> {
            Consumer<Optional<SavedRank>> answer = asked.remove(in.number());
            if (answer != null) {
                answer.accept(in.atEnd() ? Optional.empty() : Optional.of(SavedRank.read(in)));
            }
        });
    }

    void add(Snapshot snapshot) {
        offered.put(snapshot.id(), snapshot);
    }

    /** Only on the head. */
    public Optional<SavedRank> find(SnapshotId id, int rank) {
        return Optional.ofNullable(offered.get(id))
                .filter(snapshot -> rank < snapshot.ranks().size())
                .map(snapshot -> snapshot.ranks().get(rank));
    }

    void ask(SnapshotId id, int rank, Consumer<Optional<SavedRank>> answer) {
        asked.put(nextQuestion, answer);
        messenger.send(
                0,
                askTag,
                Lane.BULK,
                id.write(new WireWriter().number(nextQuestion++)).number(rank).toBytes());
    }
}
