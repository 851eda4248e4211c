package dev.muster.runtime.snapshots;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Store;
import dev.muster.sstore.shared.SnapshotFolder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** On the head: the messages of one launch about saves. Those of a rank that has been dropped no longer count. */
final class SavedLaunch {
    /** What all launches of the job report to. */
    record Books(
            SnapshotFolder folder, SaveLedger ledger, Checkpoints checkpoints, Warnings warnings, Runnable changed) {}

    final Store store;
    private final Messenger messenger;
    private final Books books;
    private final IntUnaryOperator daemonOfRank;
    private final BitSet current = new BitSet();
    private final BitSet endedWell = new BitSet();
    Runnable whenDropped = () -> {};
    private int unprepared;

    SavedLaunch(Messenger messenger, Store store, Books books, Ranges ranks, IntUnaryOperator daemonOfRank) {
        this.messenger = messenger;
        this.store = store;
        this.books = books;
        this.daemonOfRank = daemonOfRank;

        unprepared = ranks.size();
        Arrays.stream(ranks.toArray()).forEach(current::set);
        messenger.listen(SaveTags.PREPARED, (_, in) -> {
            unprepared -= in.integer();
            books.changed.run();
        });
        messenger.listen(SaveTags.WARNING, (_, in) -> books.warnings.warn(in.choice(Warnings.Kind.class), in.text()));
        messenger.listen(
                SaveTags.READY, (_, in) -> books.checkpoints.ready(in.integer(), Ranges.read(in), Ranges.read(in)));
        messenger.listen(SaveTags.STORED, (_, in) -> stored(in.number(), SavedRank.read(in)));
        listenToRank(SaveTags.SAVED, (rank, in) -> {
            long number = in.number();
            books.ledger.saved(rank, number);
            books.checkpoints.saved(rank, number);
        });
        listenToRank(
                SaveTags.GIVEN_UP,
                (_, in) -> books.ledger.giveUp(in.number(), in.choice(Warnings.Kind.class), in.text()));
        listenToRank(SaveTags.EXITED, (rank, in) -> {
            endedWell.set(rank, in.flag());
            books.checkpoints.exited(Ranges.of(rank));
        });
    }

    private void listenToRank(String tag, BiConsumer<Integer, WireReader> receiver) {
        messenger.listen(tag, (_, in) -> {
            int rank = in.integer();
            if (current.get(rank)) {
                receiver.accept(rank, in);
                books.changed.run();
            }
        });
    }

    private void stored(long number, SavedRank part) {
        if (current.get(part.name().rank())) {
            books.ledger.stored(number, part);
            books.changed.run();
        } else {
            books.folder.discard(part.name(), number);
        }
    }

    void tellAll(String tag, WireWriter message) {
        messenger.broadcast(tag, Lane.CONTROL, message.toBytes());
    }

    boolean allEndedWell() {
        return current.stream().allMatch(endedWell::get);
    }

    /** Where the tree heals, it has none below the daemon by now. Elsewhere those are gone with it. */
    void lost(int daemon) {
        Ranges cutOff = ranksOn(member -> member == daemon || messenger.routes().isWithin(member, daemon));
        IntStream.concat(IntStream.of(daemon), Arrays.stream(cutOff.toArray()).map(daemonOfRank))
                .distinct()
                .forEach(store::lost);
        books.ledger.cutOff(cutOff);
        books.checkpoints.lost(ranksOn(member -> member == daemon));
    }

    private Ranges ranksOn(IntPredicate daemons) {
        return Ranges.of(current.stream()
                .filter(rank -> daemons.test(daemonOfRank.applyAsInt(rank)))
                .toArray());
    }

    /** Has the folders of those ranks removed, and returns whether that ends the launch. */
    boolean drop(Ranges ranks) {
        int[] own = current.stream().filter(ranks::contains).toArray();
        if (own.length > 0) {
            Arrays.stream(own).forEach(current::clear);
            WireWriter message = new WireWriter();
            Ranges.of(own).write(message);
            tellAll(SaveTags.DROP, message);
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
