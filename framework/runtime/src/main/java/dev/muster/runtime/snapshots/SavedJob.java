package dev.muster.runtime.snapshots;

import dev.muster.compress.Compress;
import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.restartfiles.RestartArguments;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotId;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.Store;
import dev.muster.sstore.shared.SnapshotFolder;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** On the head: makes snapshots of what the ranks save, and finds the one from which a launch starts. */
public final class SavedJob implements JobSnapshots {
    /** The list in a snapshot that has each program's count of ranks. */
    public static final String PROGRAM_SIZES = "ranks";

    private final Node node;
    private final Selector selector;
    private final SnapshotFolder folder;
    private final Map<String, List<Bytes>> description;
    private final Duration period;
    private final Consumer<String> say;
    private final Warnings warnings;
    private final SaveTimes times;
    private final int firstEpoch;
    private final SaveCollector saves;
    /** Snapshots that must stay until the ranks have their files. */
    private final List<SnapshotId> held = new ArrayList<>();

    private final Queue<Runnable> whenSettled = new ArrayDeque<>();
    private final Queue<Runnable> whenClosed = new ArrayDeque<>();
    private @Nullable String workspace;
    private Optional<Snapshot> found;
    private OptionalLong wanted;
    private Loop.Timer nextRequest = Loop.Timer.NONE;
    private int size;
    private int commits;
    private @Nullable JobHistory history;
    private boolean running;
    private boolean restoring;
    private boolean hurried;
    private boolean closed;
    private Consumer<Refusal> failed = refusal -> {
        throw refusal;
    };

    /**
     * Refuses if no store or packer can be used.
     *
     * @param period between requests to save; zero for none
     * @param first what the folder has found for the first launch
     */
    public SavedJob(
            Node node,
            Selector selector,
            SnapshotFolder folder,
            Map<String, List<Bytes>> description,
            Duration period,
            Optional<Snapshot> first,
            Consumer<String> say) {
        this.node = node;
        this.selector = selector;
        this.folder = folder;
        this.description = new LinkedHashMap<>(description);
        this.period = period;
        this.say = say;
        warnings = new Warnings(say);
        folder.onSpoiled(line ->
                warnings.warn(Warnings.Kind.SPOILED, line + "\nClose a save's files before you rename its folder."));
        SaveCollector.SavingJob job = new SaveCollector.SavingJob(node, folder, warnings, this::commit, this::review);
        List<Bytes> patterns = description.get(Snapshot.FILE_PATTERNS);
        saves = patterns == null
                ? new RankSaveCollector(job)
                : new RestartFileCollector(job, patterns, selector.settings().get(Frameworks.ERRMGR.selection()));
        firstEpoch = folder.nextEpoch();
        times = new SaveTimes(
                node.loop()::nowNs, this.description, first.map(Snapshot::job).orElse(Map.of()));
        found = first;
        wanted = OptionalLong.empty();
        // Every daemon must use the head's choice.
        selector.settings()
                .set(
                        Sstore.FRAMEWORK,
                        SstoreChoice.choose(node, selector, folder.url()).name(),
                        "the head");
        selector.settings()
                .set(Compress.FRAMEWORK, selector.one(Frameworks.COMPRESS).name(), "the head");
    }

    /** Whether a job needs the same number of ranks to go on from the snapshot, as each rank has its own part in it. */
    public static boolean bindsRanks(Snapshot snapshot) {
        return !snapshot.holdsRestartFiles();
    }

    /** How many ranks the job had. Restart files are stored in parts that are no ranks. */
    public static int ranksOf(Snapshot snapshot) {
        return snapshot.holdsRestartFiles()
                ? snapshot.job().getOrDefault(PROGRAM_SIZES, List.of()).stream()
                        .map(Object::toString)
                        .filter(count -> count.matches("[0-9]{1,9}"))
                        .mapToInt(Integer::parseInt)
                        .sum()
                : snapshot.ranks().size();
    }

    /** Until there is a new snapshot, a recovery goes back to the one that the user chose, and not to a later one. */
    public void stayWith(OptionalLong number) {
        wanted = number;
    }

    /** What its snapshots keep of the job, with the numbers of ranks once it has been launched. */
    public Map<String, List<Bytes>> description() {
        return new LinkedHashMap<>(description);
    }

    @Override
    public int firstEpoch() {
        return firstEpoch;
    }

    @Override
    public boolean bindsRanks() {
        return found.isPresent() && bindsRanks(found.get());
    }

    public boolean ranksRun() {
        return running;
    }

    /** Whether the ranks may have taken a request to save for one to exit, although no snapshot has come of it. */
    public boolean mayHaveStoppedUnsaved() {
        return saves.mayHaveStoppedUnsaved();
    }

    public SaveTimes times() {
        return times;
    }

    /** Whether a request has failed with that problem although the ranks saved. */
    public static boolean wasGivenUp(String problem) {
        return problem.startsWith(Checkpoints.GIVEN_UP);
    }

    public void noteSnapshotsIn(@Nullable JobHistory ofJob) {
        history = ofJob;
    }

    /** Takes what ends the job if no launch can be prepared. */
    public void onFailure(Consumer<Refusal> handler) {
        failed = handler;
    }

    @Override
    public void restore(Ranges ranks, Consumer<Optional<SavePlan>> ready) {
        settle(() -> {
            drop(ranks, "the job failed");
            restoring = true;
            if (size == 0) {
                found.ifPresent(snapshot -> held.add(snapshot.id()));
                begin(ready);
                return;
            }
            folder.find(
                    wanted,
                    result -> {
                        result.passedOver().forEach(say);
                        found = result.snapshot();
                        found.ifPresent(snapshot -> held.add(snapshot.id()));
                        begin(ready);
                    },
                    failed);
        });
    }

    /** Ranks that start while others go on share their workspace, where the parts of the next snapshot wait. */
    private void begin(Consumer<Optional<SavePlan>> ready) {
        Consumer<String> launch = name -> {
            workspace = name;
            ready.accept(Optional.of(new SavePlan(
                    folder.url().map(URI::toString),
                    name,
                    found.map(Snapshot::id),
                    saves.files(found),
                    RestartArguments.in(description))));
        };
        if (closed) {
            return;
        }
        if (workspace == null || !saves.hasLaunches()) {
            folder.beginLaunch(launch, failed);
        } else {
            launch.accept(workspace);
        }
    }

    @Override
    public Optional<Store> follow(Messenger channel, LaunchSpec launch) {
        size = launch.namespace().size();
        description.put(
                PROGRAM_SIZES,
                launch.namespace().programSizes().stream()
                        .map(count -> Bytes.utf8(count.toString()))
                        .toList());
        Store store = launch.saving().orElseThrow().open(node, selector, channel);
        found.ifPresent(store::offer);
        saves.follow(new TypedMessenger(channel), store, launch, found);
        restoring = false;
        running = true;
        requestLater();
        return Optional.of(store);
    }

    @Override
    public void afterSaves(int launch, Runnable over) {
        saves.afterSaves(launch, over);
    }

    @Override
    public void lost(int daemon) {
        saves.lost(daemon);
        review();
    }

    @Override
    public void stopWaiting() {
        hurried = true;
        review();
        leaveUrlIfHurried();
    }

    @Override
    public void close(Runnable done) {
        times.ended();
        settle(() -> {
            closed = true;
            saves.finish();
            drop(Ranges.below(size), "the job ended");
            whenClosed.add(done);
            folder.close(this::reportClosed);
            leaveUrlIfHurried();
        });
    }

    /** A service that does not answer could hold up the end for minutes, and its next job cleans up anyway. */
    private void leaveUrlIfHurried() {
        if (leavesUrl()) {
            node.loop().post(this::reportClosed);
        }
    }

    private boolean leavesUrl() {
        return hurried && folder.url().isPresent();
    }

    private void reportClosed() {
        while (!whenClosed.isEmpty()) {
            whenClosed.remove().run();
        }
    }

    /** Asks the ranks to save. The second callback takes a problem and a remedy. */
    public void checkpoint(LongConsumer complete, BiConsumer<String, String> refused) {
        if (!running) {
            refused.accept("the job's ranks are not running", "Ask again when 'muster ps' shows them.");
        } else {
            times.asked();
            saves.ask(new Checkpoints.Asker(complete, (problem, remedy) -> {
                times.refused(!problem.contains(Checkpoints.NOT_ASKED));
                refused.accept(problem, remedy);
            }));
        }
    }

    private void requestLater() {
        nextRequest.cancel();
        if (period.isPositive() && running) {
            nextRequest = node.loop().after(period, () -> checkpoint(_ -> requestLater(), this::requestFailed));
        }
    }

    /** A snapshot that was given up has been reported, and ranks with a handler that end are no fault of the request. */
    private void requestFailed(String problem, String remedy) {
        boolean isFault = !saves.anyExited() || problem.contains(Checkpoints.NO_HANDLER);
        if (running && isFault && !wasGivenUp(problem)) {
            warnings.warn(Warnings.Kind.NOT_ANSWERED, "--checkpoint-every: " + problem + "\n" + remedy);
        }
        requestLater();
    }

    /** Runs the step once no snapshot can still be completed from what the ranks have saved. */
    private void settle(Runnable step) {
        running = false;
        nextRequest.cancel();
        saves.flush();
        whenSettled.add(step);
        review();
    }

    private void review() {
        saves.review();
        if (!held.isEmpty() && !restoring && !closed && saves.isPrepared()) {
            held.forEach(folder::release);
            held.clear();
        }
        while (!whenSettled.isEmpty() && (commits == 0 || leavesUrl()) && (hurried || !saves.isStoring())) {
            whenSettled.remove().run();
        }
    }

    private void drop(Ranges ranks, String why) {
        saves.drop(ranks, why + " before the snapshot was complete", "'muster snapshots DIR' lists those that are.");
    }

    private void commit(
            long number,
            List<SavedRank> parts,
            Map<String, List<Bytes>> more,
            Runnable complete,
            Consumer<String> notStored) {
        times.stored();
        Map<String, List<Bytes>> lists = new LinkedHashMap<>(description);
        lists.putAll(more);
        commits++;
        folder.commit(
                number,
                lists,
                parts,
                _ -> {
                    commits--;
                    wanted = OptionalLong.empty();
                    node.log(Sstore.FRAMEWORK).info("snapshot {} is complete", number);
                    warnings.snapshotComplete();
                    if (history != null) {
                        history.snapshotComplete(number);
                    }
                    times.complete(number);
                    complete.run();
                    review();
                },
                refusal -> {
                    commits--;
                    notStored.accept(refusal.getMessage());
                    review();
                });
    }
}
