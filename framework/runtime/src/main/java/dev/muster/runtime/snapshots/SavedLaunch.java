package dev.muster.runtime.snapshots;

import dev.muster.core.Ranges;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.snapshots.SaveMessages.DropSaves;
import dev.muster.runtime.snapshots.SaveMessages.RankSaved;
import dev.muster.runtime.snapshots.SaveMessages.SaveGivenUp;
import dev.muster.runtime.snapshots.SaveMessages.SaveStored;
import dev.muster.runtime.snapshots.SaveMessages.SaveWarning;
import dev.muster.runtime.snapshots.SaveMessages.SaverExited;
import dev.muster.runtime.snapshots.SaveMessages.SaversReady;
import dev.muster.runtime.snapshots.SaveMessages.SavesPrepared;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Store;
import dev.muster.sstore.shared.SnapshotFolder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;

/** On the head: the messages of one launch about saves. Those of a rank that has been dropped no longer count. */
final class SavedLaunch {
    /** What all launches of the job report to. */
    record Accounts(
            SnapshotFolder folder, SaveLedger ledger, Checkpoints checkpoints, Warnings warnings, Runnable changed) {}

    final Store store;
    private final TypedMessenger messenger;
    private final Accounts accounts;
    private final IntUnaryOperator daemonOfRank;
    private final BitSet current = new BitSet();
    private final BitSet endedWell = new BitSet();
    private final BitSet cutShort = new BitSet();
    Runnable whenDropped = () -> {};
    private int unprepared;

    SavedLaunch(TypedMessenger messenger, Store store, Accounts accounts, Ranges ranks, IntUnaryOperator daemonOfRank) {
        this.messenger = messenger;
        this.store = store;
        this.accounts = accounts;
        this.daemonOfRank = daemonOfRank;

        unprepared = ranks.size();
        Arrays.stream(ranks.toArray()).forEach(current::set);
        messenger.listen(SavesPrepared.class, (_, m) -> {
            unprepared -= m.ranks();
            accounts.changed.run();
        });
        messenger.listen(SaveWarning.class, (_, m) -> accounts.warnings.warn(m.kind(), m.text()));
        messenger.listen(SaversReady.class, (_, m) -> accounts.checkpoints.ready(m.round(), m.started(), m.handling()));
        messenger.listen(SaveStored.class, (_, m) -> stored(m.number(), m.part()));
        messenger.listen(
                RankSaved.class,
                (_, m) -> ifCurrent(m.rank(), () -> {
                    cutShort.clear(m.rank());
                    accounts.ledger.saved(m.rank(), m.number());
                    accounts.checkpoints.saved(m.rank(), m.number());
                }));
        messenger.listen(
                SaveGivenUp.class,
                (_, m) -> ifCurrent(m.rank(), () -> accounts.ledger.giveUp(m.number(), m.kind(), m.why())));
        messenger.listen(
                SaverExited.class,
                (_, m) -> ifCurrent(m.rank(), () -> {
                    endedWell.set(m.rank(), m.well());
                    cutShort.set(m.rank(), m.saving());
                    accounts.checkpoints.exited(Ranges.of(m.rank()));
                }));
    }

    private void ifCurrent(int rank, Runnable action) {
        if (current.get(rank)) {
            action.run();
            accounts.changed.run();
        }
    }

    private void stored(long number, SavedRank part) {
        if (current.get(part.name().rank())) {
            accounts.ledger.stored(number, part);
            accounts.changed.run();
        } else {
            accounts.folder.discard(part.name(), number);
        }
    }

    void tellAll(Record message) {
        messenger.broadcast(message);
    }

    boolean allEndedWell() {
        return current.stream().allMatch(endedWell::get);
    }

    /** The ranks that ended in the middle of a save. */
    Ranges cutShort() {
        return Ranges.of(cutShort.stream().filter(current::get).toArray());
    }

    void lost(int daemon) {
        Ranges ranks = Ranges.of(current.stream()
                .filter(rank -> daemonOfRank.applyAsInt(rank) == daemon)
                .toArray());
        store.lost(daemon);
        accounts.ledger.cutOff(ranks);
        accounts.checkpoints.lost(ranks);
    }

    /** Has the folders of those ranks removed, and returns whether that ends the launch. */
    boolean drop(Ranges ranks) {
        int[] own = current.stream().filter(ranks::contains).toArray();
        if (own.length > 0) {
            Arrays.stream(own).forEach(current::clear);
            tellAll(new DropSaves(Ranges.of(own)));
        }
        if (current.isEmpty()) {
            store.close();
            whenDropped.run();
        }
        return current.isEmpty();
    }

    boolean isPrepared() {
        return unprepared == 0;
    }
}
