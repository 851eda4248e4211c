package dev.muster.snapshots;

import dev.muster.routed.shared.TypedMessenger;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The snapshots from which a launch may restore. The head has them, and a daemon asks it for one rank's record. */
final class OfferedSnapshots {
    record SavedRankQuery(long serial, SnapshotId snapshot, int rank) implements TypedMessenger.Bulk {}

    record SavedRankReply(long serial, Optional<SavedRank> saved) implements TypedMessenger.Bulk {}

    private final TypedMessenger messenger;
    private final Map<SnapshotId, Snapshot> offered = new HashMap<>();
    private final Map<Long, Consumer<Optional<SavedRank>>> pending = new HashMap<>();
    private long nextSerial;

    OfferedSnapshots(TypedMessenger messenger) {
        this.messenger = messenger;
        messenger.listen(
                SavedRankQuery.class,
                (from, query) ->
                        messenger.send(from, new SavedRankReply(query.serial, find(query.snapshot, query.rank))));
        messenger.listen(SavedRankReply.class, (_, reply) -> {
            Consumer<Optional<SavedRank>> answer = pending.remove(reply.serial);
            if (answer != null) {
                answer.accept(reply.saved);
            }
        });
    }

    void add(Snapshot snapshot) {
        offered.put(snapshot.id(), snapshot);
    }

    /** Only on the head. */
    Optional<SavedRank> find(SnapshotId id, int rank) {
        return Optional.ofNullable(offered.get(id))
                .filter(snapshot -> rank < snapshot.ranks().size())
                .map(snapshot -> snapshot.ranks().get(rank));
    }

    void ask(SnapshotId id, int rank, Consumer<Optional<SavedRank>> answer) {
        pending.put(nextSerial, answer);
        messenger.sendToHead(new SavedRankQuery(nextSerial++, id, rank));
    }
}
