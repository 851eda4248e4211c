package dev.muster.runtime.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.restartfiles.FileLedger;
import dev.muster.runtime.restartfiles.FileLedger.FileSet;
import dev.muster.runtime.snapshots.RestartFileMessages.CopyFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.FileChanged;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesChecked;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesCopied;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesJudged;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesNotStored;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesRestored;
import dev.muster.runtime.snapshots.RestartFileMessages.StoreFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.WritersEnded;
import dev.muster.runtime.snapshots.SaveMessages.SaveStored;
import dev.muster.runtime.snapshots.SaveMessages.SaverExited;
import dev.muster.runtime.snapshots.SaveMessages.SavesPrepared;
import dev.muster.sstore.SavedRank;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** On the head: decides when one launch's restart files are copied, and has them stored. One snapshot is made at a time. */
final class RestartFileLaunch implements FileRound.Outcome {
    /** Hears how each attempt at a snapshot ends. */
    interface Results {
        void complete(long number);

        void givenUp(String problem, String remedy);
    }

    /** A program that never pauses is copied after this many times the settle time, or this many writes of each file. */
    private static final int PATIENCE = 4;

    /** So many writes of a file without a snapshot get a warning. */
    private static final int TOO_OFTEN = 100;

    private static final Duration GATHER = Duration.ofMillis(5);

    private final SaveCollector.SavingJob job;
    private final Loop loop;
    private final Duration settle;
    private final TypedMessenger messenger;
    private final Ranges daemons;
    private final int size;
    private final FileLedger ledger;
    private final Results results;
    /** The daemon of each part. A daemon keeps its part, and with it its folder in the store. */
    private final List<Integer> parts = new ArrayList<>();

    private final Map<Integer, SavedRank> stored = new TreeMap<>();
    private final Set<Integer> storing = new HashSet<>();
    private @Nullable FileRound round;
    private @Nullable String notStored;
    private Loop.Timer quietTimer = Loop.Timer.NONE;
    private Loop.Timer patienceTimer = Loop.Timer.NONE;
    private Loop.Timer gatherTimer = Loop.Timer.NONE;
    private String newest = "";
    private long number;
    private int rounds;
    private int lapses;
    private int unprepared;
    private int exited;
    /** How many pauses in a row have met the same obstacle. */
    private int pauses;

    private Optional<String> lastObstacle = Optional.empty();
    private boolean newPause;
    /** Whether a file has changed since the last round began. */
    private boolean news;

    private boolean quiet;
    private boolean overdue;
    private boolean failed;
    private boolean ending;
    private boolean cutOff;
    private boolean committing;
    private boolean warned;
    private boolean dropped;

    RestartFileLaunch(
            SaveCollector.SavingJob job,
            TypedMessenger messenger,
            LaunchSpec launch,
            FileLedger ledger,
            Results results) {
        this.job = job;
        this.messenger = messenger;
        this.ledger = ledger;
        this.results = results;
        loop = job.node().loop();
        settle = Duration.ofMillis(job.node().get(Frameworks.SETTLE_MS));
        daemons = launch.nodeDaemons();
        size = launch.ranks().size();
        unprepared = size;
        number = launch.saving().orElseThrow().from().map(id -> id.number()).orElse(0L);
        listen(SavesPrepared.class, (from, m) -> {
            unprepared -= m.ranks();
            if (from == launch.daemonOf(0)) {
                messenger.broadcast(new FilesRestored());
            }
        });
        messenger.listen(FileChanged.class, this::changed);
        listen(WritersEnded.class, (from, _) -> ledger.retire(from));
        listen(SaverExited.class, (_, m) -> {
            exited++;
            failed |= !m.well();
        });
        listen(FilesCopied.class, (from, m) -> current().ifPresent(now -> now.copied(from, m)));
        listen(FilesChecked.class, (from, _) -> current().ifPresent(now -> now.checked(from)));
        listen(FilesJudged.class, (_, m) -> current().ifPresent(now -> now.judged(m)));
        listen(SaveStored.class, (from, m) -> {
            stored.put(m.part().name().rank(), m.part());
            answered(from);
        });
        listen(FilesNotStored.class, (from, m) -> {
            notStored = m.why();
            answered(from);
        });
    }

    private <M extends Record> void listen(Class<M> type, TypedMessenger.Handler<M> handler) {
        messenger.listen(type, (from, message) -> {
            if (!dropped) {
                handler.received(from, message);
                review();
            }
        });
    }

    private Optional<FileRound> current() {
        return Optional.ofNullable(round);
    }

    private void changed(int daemon, FileChanged message) {
        if (dropped) {
            return;
        }
        ledger.changed(daemon, message.name(), message.change());
        current().ifPresent(now -> now.changed(daemon, message.name()));
        news = true;
        quiet = false;
        quietTimer.cancel();
        quietTimer = loop.after(settle, () -> {
            // Ranks that have failed are quiet in the middle of a set too.
            quiet = !failed;
            newPause = true;
            review();
        });
        if (patienceTimer.equals(Loop.Timer.NONE) && !ledger.fresh().isEmpty()) {
            patienceTimer = loop.after(settle.multipliedBy(PATIENCE), () -> overdue = true);
        }
        if (gatherTimer.equals(Loop.Timer.NONE)) {
            gatherTimer = loop.after(GATHER, () -> {
                gatherTimer = Loop.Timer.NONE;
                review();
            });
        }
    }

    private void review() {
        if (news && !isBusy() && unprepared == 0 && !dropped) {
            consider();
        }
        job.changed().run();
    }

    private void consider() {
        IntSummaryStatistics counts = ledger.counts();
        if (counts.getCount() == 0) {
            return;
        }
        Optional<String> obstacle = obstacle();
        if (obstacle.isPresent()) {
            if (quiet && newPause) {
                newPause = false;
                pauses = obstacle.equals(lastObstacle) ? pauses + 1 : 1;
                lastObstacle = obstacle;
            }
            if (pauses >= PATIENCE || counts.getMax() > TOO_OFTEN) {
                warn(
                        obstacle.get(),
                        "Give --snapshot-files only files that the program finishes each time, with a pause after them.");
            }
            return;
        }
        boolean inStep = counts.getMin() == counts.getMax() && (overdue || counts.getMin() >= PATIENCE);
        if (quiet || allEndedWell() || ((failed || ending) ? ledger.looksComplete() : inStep)) {
            news = false;
            FileSet set = ledger.choose();
            set.holders().values().stream()
                    .distinct()
                    .filter(daemon -> !parts.contains(daemon))
                    .forEachOrdered(parts::add);
            CopyFiles order = new CopyFiles(++rounds, number + 1, set.holders(), List.copyOf(parts));
            round = new FileRound(messenger::broadcast, daemons.size(), set, order, this);
        }
    }

    private void warn(String why, String remedy) {
        if (!warned) {
            warned = true;
            job.warnings().warn(Warnings.Kind.SKIPPED, "no snapshot is made, since " + why + "\n" + remedy);
        }
    }

    private Optional<String> obstacle() {
        return cutOff ? Optional.of("a daemon was lost") : ledger.obstacle();
    }

    @Override
    public void lapsed(Optional<String> problem) {
        round = null;
        if (problem.isEmpty() && !failed && ++lapses == PATIENCE) {
            warn("the files are written again before they can be copied", "Have the program write them less often.");
        }
        problem.ifPresent(why -> results.givenUp(
                "cannot copy the restart files: " + why,
                "The snapshots so far are unharmed, and Muster tries again when a file is finished."));
    }

    @Override
    public void copied() {
        FileSet set = requireNonNull(round).set;
        round = null;
        ledger.taken(set);
        newest = set.newest();
        patienceTimer.cancel();
        patienceTimer = Loop.Timer.NONE;
        overdue = false;
        warned = false;
        pauses = 0;
        lapses = 0;
        storing.addAll(parts);
        messenger.broadcast(new StoreFiles(++number));
    }

    private void answered(int daemon) {
        if (!storing.remove(daemon) || !storing.isEmpty()) {
            return;
        }
        List<SavedRank> all = List.copyOf(stored.values());
        stored.clear();
        if (notStored != null) {
            all.forEach(part -> job.folder().discard(part.name(), number));
            giveUp(notStored);
            notStored = null;
            return;
        }
        committing = true;
        job.committer()
                .commit(
                        number,
                        all,
                        Map.of(RestartFileCollector.NEWEST, List.of(Bytes.utf8(newest))),
                        () -> committed(() -> results.complete(number)),
                        why -> committed(() -> giveUp(why)));
    }

    private void committed(Runnable report) {
        committing = false;
        report.run();
        review();
    }

    private void giveUp(String why) {
        String[] lines = why.split("\n", 2);
        results.givenUp("snapshot " + number + " is given up: " + lines[0], lines[lines.length - 1]);
    }

    void lost(int daemon) {
        if (daemons.contains(daemon)) {
            cutOff = true;
            round = null;
            if (storing.contains(daemon)) {
                notStored = "a daemon was lost before its files were stored\nThe snapshots before it are unharmed.";
                answered(daemon);
            }
        }
    }

    /** No rank writes any more, so there is no pause to wait for. */
    void flush() {
        ending = true;
        review();
    }

    boolean isBusy() {
        return round != null || !storing.isEmpty() || committing;
    }

    boolean isPrepared() {
        return unprepared == 0;
    }

    boolean anyExited() {
        return exited > 0;
    }

    boolean allEndedWell() {
        return exited == size && !failed;
    }

    boolean sawNoFile() {
        return ledger.isEmpty();
    }

    /** Ends the launch, and says which files are in no snapshot. */
    void drop() {
        dropped = true;
        List.of(quietTimer, patienceTimer, gatherTimer).forEach(Loop.Timer::cancel);
        List<String> left = ledger.unfinished().isEmpty() ? ledger.fresh() : ledger.unfinished();
        if (!left.isEmpty()) {
            String why =
                    obstacle().orElse(news || isBusy() ? "the ranks were stopped meanwhile" : "the copying failed");
            job.warnings()
                    .warn(
                            Warnings.Kind.CUT_SHORT,
                            "the last '" + left.getLast() + "' is in no snapshot, since " + why
                                    + "\nThe snapshots before it are unharmed.");
        }
    }
}
