package dev.muster.server.job;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.posix.io.WorkerThread;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.snapshots.head.FinishRecord;
import dev.muster.snapshots.head.LockedRepository;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.shared.SnapshotFolder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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

    private static final Duration TIME_TO_NOTE_FINISH = Duration.ofSeconds(30);

    private final Loop loop;
    private final ParsedJob.FolderChoice choice;
    private final Consumer<String> say;
    private final String restart;
    private final WorkerThread worker;
    private volatile @Nullable LockedRepository folder;
    private SnapshotLocation.@Nullable Opener opener;
    private @Nullable SavedJob saved;

    JobSnapshotFolder(Loop loop, ParsedJob.FolderChoice choice, JobClient client) {
        this.loop = loop;
        this.choice = choice;
        say = client.terminal()::say;
        restart = "muster restart "
                + client.dvmName().map(name -> "--dvm " + quoted(name) + " ").orElse("");
        worker = new WorkerThread("muster-snapshot-lock", loop);
    }

    /**
     * Locks the folder, and calls back with the snapshot to go on from, if there is one to go on from.
     *
     * @param done takes what to say of a resumed job that has finished before
     */
    void open(
            Function<Settings, Node> nodes,
            Consumer<Optional<Snapshot>> opened,
            Consumer<String> done,
            Consumer<Throwable> failed) {
        SnapshotLocation.Opener selected;
        try {
            selected = choice.location().select(nodes);
            opener = selected;
        } catch (RuntimeException | LinkageError e) {
            failed.accept(e);
            return;
        }
        worker.submit(() -> {
            try {
                LockedRepository locked = selected.lock(choice.restart(), say);
                folder = locked;
                Optional<String> finished = choice.resume().flatMap(check -> finishedBefore(locked, check));
                if (finished.isPresent()) {
                    loop.post(() -> done.accept(finished.get()));
                } else {
                    Optional<Snapshot> first = firstSnapshot(locked);
                    loop.post(() -> opened.accept(first));
                }
            } catch (RuntimeException | LinkageError e) {
                loop.post(() -> failed.accept(e));
            }
        });
        worker.retire();
    }

    private Optional<String> finishedBefore(LockedRepository locked, ParsedJob.SameJobCheck check) {
        String name = choice.location().name();
        if (!locked.keepsFinishRecord()) {
            sayOnLoop(List.of("the store of " + name + " cannot note that a job has finished"
                    + "\nAfter the job's end, --resume would go on from its newest snapshot once more."));
        }
        return locked.finishRecordNow().map(record -> {
            sayOnLoop(check.requireSame(record.job()));
            return "the job in " + name + " finished at " + record.when() + ", and is not run again"
                    + "\nTo run it anew, name another --snapshot-dir. To go on from its newest snapshot, remove " + name
                    + "/muster.finished.";
        });
    }

    private void sayOnLoop(List<String> lines) {
        loop.post(() -> lines.forEach(say));
    }

    private Optional<Snapshot> firstSnapshot(LockedRepository locked) {
        if (choice.restart()) {
            return Optional.of(find(locked));
        }
        if (locked.nextEpoch() > 0 && choice.resume().isPresent()) {
            // If none is good this refuses. A fresh start would overwrite results, and prune what may yet be mended.
            Snapshot newest = find(locked);
            sayOnLoop(choice.resume().get().requireSame(newest.job()));
            return Optional.of(newest);
        }
        if (locked.nextEpoch() > 0) {
            throw new Refusal(
                    choice.location().name() + " holds snapshots of an earlier run",
                    "Go on from them with '" + restart
                            + quoted(choice.location().name()) + "' or --resume, or name another folder.");
        }
        return Optional.empty();
    }

    private Snapshot find(LockedRepository locked) {
        OptionalLong number = choice.number();
        SnapshotFolder.Found found = locked.findNow(number);
        sayOnLoop(found.passedOver());
        return found.snapshot()
                .orElseThrow(() -> new Refusal(
                        choice.location().name() + " holds no "
                                + (found.passedOver().isEmpty() ? "" : "good ") + "snapshot"
                                + (number.isPresent() ? " " + number.getAsLong() : ""),
                        locked.nextEpoch() == 0
                                ? "Start the job afresh with 'muster run'."
                                : "'muster snapshots " + choice.location().name() + "' lists what it has."
                                        + (choice.restart()
                                                ? ""
                                                : " Nothing was changed. To start afresh, move the folder away.")));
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

    /**
     * Notes that the job has finished. Its status is known only after its output has been written and its epilogs have run,
     * when the head has unlocked the folder, so this locks it again. It may call back twice.
     */
    void noteFinish(Runnable noted) {
        if (saved == null || !requireNonNull(folder).keepsFinishRecord()) {
            noted.run();
            return;
        }
        FinishRecord record = new FinishRecord(Instant.now().truncatedTo(ChronoUnit.SECONDS), saved.description());
        SnapshotLocation.Opener location = requireNonNull(opener);
        Consumer<String> failed = why -> {
            say.accept("cannot note in " + choice.location().name() + " that the job has finished: "
                    + why.lines().findFirst().orElse("") + "\nWith --resume it would run again.");
            noted.run();
        };
        Loop.Timer deadline = loop.after(TIME_TO_NOTE_FINISH, () -> failed.accept("there is no answer"));
        worker.submit(() -> {
            Runnable outcome = noted;
            try {
                location.lock(false, say).finishNow(record);
            } catch (IOException | RuntimeException e) {
                outcome = () -> failed.accept(String.valueOf(e.getMessage()));
            }
            loop.post(deadline::cancel);
            loop.post(outcome);
        });
        worker.retire();
    }

    boolean resumes() {
        return choice.resume().isPresent();
    }

    /** Whether the ranks may have taken a request to save for one to exit. */
    boolean endedOnRequest(Duration within) {
        return saved != null && (saved.times().endedOnRequest(within) || saved.mayHaveStoppedUnsaved());
    }

    /** Says why a job that has ended with status 0 is not noted as finished, if its user relies on that. */
    void leaveUnfinished(String why) {
        if (resumes()) {
            say.accept(why
                    + ", so the job does not count as finished\nThe same command goes on from its newest snapshot.");
        }
    }

    private static String quoted(String word) {
        return word.matches("[\\w./+:@-]+") ? word : '"' + word.replaceAll("[\"$`\\\\]", "\\\\$0") + '"';
    }
}
