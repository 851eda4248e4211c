package dev.muster.runtime.snapshots;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.restartfiles.FileLedger;
import dev.muster.runtime.restartfiles.FilePattern;
import dev.muster.runtime.snapshots.RestartFileMessages.WritersSignalled;
import dev.muster.runtime.snapshots.SaveMessages.DropSaves;
import dev.muster.runtime.snapshots.SaveMessages.SaveNow;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes snapshots of the restart files that the program writes where it always does. */
final class RestartFileCollector implements SaveCollector, RestartFileLaunch.Results {
    /** The list in a snapshot that names the file which was finished last. */
    static final String NEWEST = "newest-file";

    private record Followed(int id, Ranges ranks, TypedMessenger messenger, Store store, RestartFileLaunch files) {}

    private final SavingJob job;
    private final List<String> patterns;
    private final List<Checkpoints.Asker> askers = new ArrayList<>();
    private @Nullable Followed launch;
    private Runnable whenDropped = () -> {};
    private Loop.Timer deadline = Loop.Timer.NONE;

    /** The first request that has reached a handler in this launch, counted from 1, or 0. */
    private int firstHandled;

    private int requests;
    private boolean mayHaveStopped;
    private boolean restored;

    /** Refuses an errmgr that restarts single ranks. */
    RestartFileCollector(SavingJob job, List<Bytes> patterns, String errmgr) {
        this.job = job;
        this.patterns = patterns.stream().map(Bytes::toString).toList();
        if (errmgr.equals("restart")) {
            throw restartsSingleRanks();
        }
    }

    private static Refusal restartsSingleRanks() {
        return new Refusal(
                "--snapshot-files keeps the files of the whole job, and the errmgr restarts single ranks",
                "Use --max-restarts without --mca errmgr, which restarts all ranks.");
    }

    @Override
    public Optional<SavePlan.RestartFiles> files(Optional<Snapshot> from) {
        return Optional.of(new SavePlan.RestartFiles(
                patterns,
                from.map(snapshot -> snapshot.ranks().size()).orElse(0),
                from.flatMap(snapshot -> snapshot.job().getOrDefault(NEWEST, List.of()).stream()
                                .findFirst())
                        .orElse(Bytes.EMPTY)
                        .toString()));
    }

    @Override
    public void follow(TypedMessenger messenger, Store store, LaunchSpec spec, Optional<Snapshot> from) {
        restored |= from.isPresent();

        if (spec.ranks().size() < spec.namespace().size()) {
            throw restartsSingleRanks();
        }
        // Another number of ranks may write another set.
        List<String> restored = from.stream()
                .filter(snapshot -> SavedJob.ranksOf(snapshot) == spec.ranks().size())
                .flatMap(snapshot -> snapshot.ranks().stream())
                .flatMap(part -> part.files().stream())
                .filter(file -> file.kind() != SavedFile.Kind.FOLDER)
                .map(file -> file.path().toString())
                .toList();
        FileLedger ledger = new FileLedger(
                patterns.stream().map(FilePattern::new).toList(), spec.ranks().size(), restored);
        firstHandled = 0;
        mayHaveStopped = false;
        messenger.listen(WritersSignalled.class, (_, _) -> signalled());
        launch = new Followed(
                spec.id(), spec.ranks(), messenger, store, new RestartFileLaunch(job, messenger, spec, ledger, this));
    }

    /** Ranks that are still there for a second request do not exit on one. */
    private void signalled() {
        if (firstHandled == 0) {
            firstHandled = requests;
        }
        mayHaveStopped = firstHandled == requests && !askers.isEmpty();
    }

    @Override
    public boolean mayHaveStoppedUnsaved() {
        return mayHaveStopped;
    }

    @Override
    public boolean hasLaunches() {
        return launch != null;
    }

    @Override
    public void afterSaves(int id, Runnable over) {
        if (launch != null && launch.id == id) {
            whenDropped = over;
        } else {
            over.run();
        }
    }

    @Override
    public void lost(int daemon) {
        if (launch != null) {
            launch.store.lost(daemon);
            launch.files.lost(daemon);
        }
    }

    @Override
    public boolean isPrepared() {
        return launch == null || launch.files.isPrepared();
    }

    @Override
    public boolean isStoring() {
        return launch != null && launch.files.isBusy();
    }

    @Override
    public boolean anyExited() {
        return launch == null || launch.files.anyExited();
    }

    /** Ranks that have a handler get the signal. Others write by their own schedule, so the next snapshot is the answer. */
    @Override
    public void ask(Checkpoints.Asker asker) {
        askers.add(asker);
        if (askers.size() == 1 && launch != null) {
            requests++;
            launch.messenger.broadcast(new SaveNow());
            awaitAnswer();
        }
    }

    private void awaitAnswer() {
        Duration timeout = job.node().get(Frameworks.ANSWER_TIMEOUT);
        if (timeout.isPositive()) {
            deadline = job.node().loop().after(timeout, () -> {
                if (isStoring()) {
                    awaitAnswer();
                } else {
                    refuse(
                            "the program finished no set of restart files in time",
                            "Have it write them more often, or raise sstore_base_answer_timeout.");
                }
            });
        }
    }

    @Override
    public void complete(long number) {
        mayHaveStopped = false;
        takeAskers().forEach(asker -> asker.complete().accept(number));
    }

    @Override
    public void givenUp(String problem, String remedy) {
        job.warnings().warn(Warnings.Kind.NOT_STORED, problem + "\n" + remedy);
        refuse(problem, remedy);
    }

    private void refuse(String problem, String remedy) {
        takeAskers().forEach(asker -> asker.failed().accept(problem, remedy));
    }

    private List<Checkpoints.Asker> takeAskers() {
        deadline.cancel();
        List<Checkpoints.Asker> taken = List.copyOf(askers);
        askers.clear();
        return taken;
    }

    @Override
    public void flush() {
        if (launch != null) {
            launch.files.flush();
        }
    }

    @Override
    public void finish() {
        if (launch != null && !restored && launch.files.sawNoFile()) {
            job.warnings()
                    .warn(
                            Warnings.Kind.SKIPPED,
                            "the ranks wrote no file that matches '" + String.join("' or '", patterns)
                                    + "'\nThe patterns of --snapshot-files start from the ranks' working folder.");
        }
    }

    @Override
    public void drop(Ranges ranks, String problem, String remedy) {
        refuse(problem, remedy);
        Followed ended = launch;
        if (ended != null) {
            launch = null;
            ended.files.drop();
            ended.messenger.broadcast(new DropSaves(ended.ranks));
            ended.store.close();
            whenDropped.run();
            whenDropped = () -> {};
        }
    }
}
