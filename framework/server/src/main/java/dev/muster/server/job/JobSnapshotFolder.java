package dev.muster.server.job;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.posix.WorkerThread;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.shared.SnapshotFolder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A job's hold on its snapshot folder or URL. Locking it and verifying a snapshot are slow, so a thread of its own does them. */
final class JobSnapshotFolder {
    /** A disk that hangs must not keep a job from ending. */
    private static final Duration TIME_TO_UNLOCK = Duration.ofSeconds(1);

    private final Loop loop;
    private final ParsedJob.FolderChoice choice;
    private final Consumer<String> say;
    private final String restart;
    private final WorkerThread worker;
    private volatile @Nullable LockedRepository folder;
    private @Nullable SavedJob saved;

    JobSnapshotFolder(Loop loop, ParsedJob.FolderChoice choice, JobClient client) {
        this.loop = loop;
        this.choice = choice;
        say = client.terminal()::say;
        restart = "muster restart "
                + client.dvmName().map(name -> "--dvm " + quoted(name) + " ").orElse("");
        worker = new WorkerThread("muster-snapshot-lock", loop);
    }

    /** Locks the folder, and calls back with the snapshot to go on from, if the job is a restart. */
    void open(Function<Settings, Node> nodes, Consumer<Optional<Snapshot>> opened, Consumer<Throwable> failed) {
        SnapshotLocation.Opener opener;
        try {
            opener = choice.location().select(nodes);
        } catch (RuntimeException | LinkageError e) {
            failed.accept(e);
            return;
        }
        worker.submit(() -> {
            try {
                Optional<Snapshot> first = lockAndFind(opener);
                loop.post(() -> opened.accept(first));
            } catch (RuntimeException | LinkageError e) {
                loop.post(() -> failed.accept(e));
            }
        });
        worker.retire();
    }

    private Optional<Snapshot> lockAndFind(SnapshotLocation.Opener opener) {
        LockedRepository locked = opener.lock(choice.restart(), say);
        folder = locked;
        if (choice.restart()) {
            return Optional.of(find(locked));
        }
        if (locked.nextEpoch() > 0) {
            throw new Refusal(
                    choice.location().name() + " holds snapshots of an earlier run",
                    "Go on from them with '" + restart
                            + quoted(choice.location().name()) + "', or name another folder.");
        }
        return Optional.empty();
    }

    private Snapshot find(LockedRepository locked) {
        OptionalLong number = choice.number();
        SnapshotFolder.Found found = locked.findNow(number);
        loop.post(() -> found.passedOver().forEach(say));
        return found.snapshot()
                .orElseThrow(() -> new Refusal(
                        choice.location().name() + " holds no "
                                + (found.passedOver().isEmpty() ? "" : "good ") + "snapshot"
                                + (number.isPresent() ? " " + number.getAsLong() : ""),
                        locked.nextEpoch() == 0
                                ? "Start the job afresh with 'muster run'."
                                : "'muster snapshots " + choice.location().name() + "' lists what it has."));
    }

    /** Returns the job's snapshots for the head, or refuses. The folder must be open. */
    SavedJob use(
            Node node,
            Selector selector,
            Map<String, List<Bytes>> description,
            Duration period,
            Optional<Snapshot> first) {
        LockedRepository locked = requireNonNull(folder);
        locked.keepNewest(node.get(Sstore.KEEP));
        saved = new SavedJob(node, selector, locked, description, period, first, say);
        saved.stayWith(choice.number());
        first.ifPresent(snapshot ->
                say.accept("restarting from snapshot " + snapshot.id().number()));
        return saved;
    }

    /** Asks the ranks to save. The second callback takes a problem and a remedy. */
    void checkpoint(LongConsumer complete, BiConsumer<String, String> refused) {
        requireNonNull(saved).checkpoint(complete, refused);
    }

    String restartCommand() {
        return restart + quoted(requireNonNull(folder).name());
    }

    /** Unlocks the folder, if the head has not, even while it is still being opened. It may call back twice. */
    void close(Runnable closed) {
        Loop.Timer deadline = loop.after(TIME_TO_UNLOCK, closed);
        Runnable inTime = () -> {
            deadline.cancel();
            closed.run();
        };
        // The detour through the worker waits for an opening that is under way.
        worker.submit(() -> loop.post(() -> {
            LockedRepository locked = folder;
            if (locked == null) {
                inTime.run();
            } else {
                locked.close(inTime);
            }
        }));
        worker.retire();
    }

    private static String quoted(String word) {
        return word.matches("[\\w./+:@-]+") ? word : '"' + word.replaceAll("[\"$`\\\\]", "\\\\$0") + '"';
    }
}
