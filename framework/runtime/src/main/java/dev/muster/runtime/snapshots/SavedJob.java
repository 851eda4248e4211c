package dev.muster.runtime.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.compress.Compress;
import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.snapshots.SaveMessages.SaveNow;
import dev.muster.runtime.snapshots.SaveMessages.WhoIsReady;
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
    private final int firstEpoch;
    private final Map<Integer, SavedLaunch> launches = new LinkedHashMap<>();
    /** Snapshots that must stay until the ranks have their files. */
    private final List<SnapshotId> held = new ArrayList<>();

    private final Queue<Runnable> whenSettled = new ArrayDeque<>();
    private final Queue<Runnable> whenClosed = new ArrayDeque<>();
    private final Events events = new Events();
    private SavedLaunch.@Nullable Accounts accounts;
    private @Nullable String workspace;
    private Optional<Snapshot> found;
    private OptionalLong wanted;
    private Loop.Timer nextRequest = Loop.Timer.NONE;
    private int size;
    private int commits;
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
        firstEpoch = folder.nextEpoch();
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

    /** Until there is a new snapshot, a recovery goes back to the one that the user chose, and not to a later one. */
    public void stayWith(OptionalLong number) {
        wanted = number;
    }

    @Override
    public int firstEpoch() {
        return firstEpoch;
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
            ready.accept(Optional.of(new SavePlan(folder.url().map(URI::toString), name, found.map(Snapshot::id))));
        };
        if (closed) {
            return;
        }
        if (workspace == null || launches.isEmpty()) {
            folder.beginLaunch(launch, failed);
        } else {
            launch.accept(workspace);
        }
    }

    @Override
    public Optional<Store> follow(Messenger channel, LaunchSpec launch) {
        if (accounts == null) {
            accounts = openAccounts(launch.namespace());
        }
        Store store = launch.saving().orElseThrow().open(node, selector, channel);
        found.ifPresent(store::offer);
        launches.put(
                launch.id(),
                new SavedLaunch(new TypedMessenger(channel), store, accounts, launch.ranks(), launch::daemonOf));
        accounts.checkpoints().restarted(launch.ranks());
        restoring = false;
        running = true;
        requestLater();
        return Optional.of(store);
    }

    @Override
    public void afterSaves(int launch, Runnable over) {
        SavedLaunch known = launches.get(launch);
        if (known != null) {
            known.whenDropped = over;
        } else {
            over.run();
        }
    }

    @Override
    public void lost(int daemon) {
        launches.values().forEach(launch -> launch.lost(daemon));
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
        settle(() -> {
            closed = true;
            if (accounts != null && launches.values().stream().allMatch(SavedLaunch::allEndedWell)) {
                accounts.ledger().finish();
            }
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
        if (accounts == null || !running) {
            refused.accept("the job's ranks are not running", "Ask again when 'muster ps' shows them.");
        } else {
            accounts.checkpoints().ask(new Checkpoints.Asker(complete, refused));
        }
    }

    private void requestLater() {
        nextRequest.cancel();
        if (period.isPositive() && running) {
            nextRequest = node.loop().after(period, () -> checkpoint(_ -> requestLater(), this::requestFailed));
        }
    }

    /** A snapshot that was given up has been reported, and ranks that end are no fault of the request. */
    private void requestFailed(String problem, String remedy) {
        if (running
                && !requireNonNull(accounts).checkpoints().anyExited()
                && !problem.startsWith(Checkpoints.GIVEN_UP)) {
            warnings.warn(Warnings.Kind.NOT_ANSWERED, "--checkpoint-every: " + problem + "\n" + remedy);
        }
        requestLater();
    }

    /** Runs the step once no snapshot can still be completed from what the ranks have saved. */
    private void settle(Runnable step) {
        running = false;
        nextRequest.cancel();
        whenSettled.add(step);
        review();
    }

    private void review() {
        if (accounts != null) {
            accounts.checkpoints().review();
        }
        if (!held.isEmpty()
                && !restoring
                && !closed
                && launches.values().stream().allMatch(SavedLaunch::isPrepared)) {
            held.forEach(folder::release);
            held.clear();
        }
        while (!whenSettled.isEmpty()
                && (commits == 0 || leavesUrl())
                && (hurried || accounts == null || !accounts.ledger().isStoring())) {
            whenSettled.remove().run();
        }
    }

    private void drop(Ranges ranks, String why) {
        if (accounts != null) {
            accounts.checkpoints()
                    .abandon(why + " before the snapshot was complete", "'muster snapshots DIR' lists those that are.");
            accounts.ledger().forget(ranks);
            launches.values().removeIf(launch -> launch.drop(ranks));
        }
    }

    private SavedLaunch.Accounts openAccounts(Namespace namespace) {
        size = namespace.size();
        description.put(
                PROGRAM_SIZES,
                namespace.programSizes().stream()
                        .map(count -> Bytes.utf8(count.toString()))
                        .toList());
        SaveLedger ledger = new SaveLedger(size, node.get(Frameworks.PENDING_SAVES), events);
        Checkpoints checkpoints = new Checkpoints(
                node.loop(),
                size,
                node.get(Frameworks.CHECKPOINT_SIGNAL),
                node.get(Frameworks.ANSWER_TIMEOUT),
                events,
                ledger);
        return new SavedLaunch.Accounts(folder, ledger, checkpoints, warnings, this::review);
    }

    private final class Events implements SaveLedger.Listener, Checkpoints.Ranks {
        @Override
        public void whole(long number, List<SavedRank> parts) {
            commits++;
            folder.commit(
                    number,
                    description,
                    parts,
                    _ -> {
                        commits--;
                        wanted = OptionalLong.empty();
                        node.log(Sstore.FRAMEWORK).info("snapshot {} is complete", number);
                        warnings.snapshotComplete();
                        requireNonNull(accounts).checkpoints().complete(number);
                        review();
                    },
                    refusal -> {
                        commits--;
                        requireNonNull(accounts)
                                .ledger()
                                .giveUp(number, Warnings.Kind.NOT_STORED, refusal.getMessage());
                        review();
                    });
        }

        @Override
        public void givenUp(long number, Warnings.Kind kind, String why) {
            warnings.warn(kind, "snapshot " + number + " is given up: " + why);
        }

        @Override
        public void discard(ProcessName rank, long number) {
            folder.discard(rank, number);
        }

        @Override
        public void askWhoIsReady(int round) {
            launches.values().forEach(launch -> launch.tellAll(new WhoIsReady(round)));
        }

        @Override
        public void signal() {
            launches.values().forEach(launch -> launch.tellAll(new SaveNow()));
        }
    }
}
