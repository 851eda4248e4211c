package dev.muster.runtime.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.snapshots.SaveMessages.SaveNow;
import dev.muster.runtime.snapshots.SaveMessages.WhoIsReady;
import dev.muster.sstore.SavedRank;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes snapshots of the folders that all ranks save under one number. */
final class RankSaveCollector implements SaveCollector, SaveLedger.Listener, Checkpoints.Ranks {
    private final SavingJob job;
    private final Map<Integer, SavedLaunch> launches = new LinkedHashMap<>();
    private SavedLaunch.@Nullable Accounts accounts;
    private int size;

    RankSaveCollector(SavingJob job) {
        this.job = job;
    }

    @Override
    public void follow(TypedMessenger messenger, Store store, LaunchSpec launch, Optional<Snapshot> from) {
        // A job that has no snapshot yet may start again with another number of ranks.
        if (accounts == null || size != launch.namespace().size()) {
            size = launch.namespace().size();
            accounts = openAccounts();
        }
        launches.put(launch.id(), new SavedLaunch(messenger, store, accounts, launch.ranks(), launch::daemonOf));
        accounts.checkpoints().restarted(launch.ranks());
    }

    private SavedLaunch.Accounts openAccounts() {
        Node node = job.node();
        SaveLedger ledger = new SaveLedger(size, node.get(Frameworks.PENDING_SAVES), this);
        Checkpoints checkpoints = new Checkpoints(
                node.loop(),
                size,
                node.get(Frameworks.CHECKPOINT_SIGNAL),
                node.get(Frameworks.ANSWER_TIMEOUT),
                this,
                ledger);
        return new SavedLaunch.Accounts(job.folder(), ledger, checkpoints, job.warnings(), job.changed());
    }

    @Override
    public boolean hasLaunches() {
        return !launches.isEmpty();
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
    }

    @Override
    public boolean isPrepared() {
        return launches.values().stream().allMatch(SavedLaunch::isPrepared);
    }

    @Override
    public boolean isStoring() {
        return accounts != null && accounts.ledger().isStoring();
    }

    @Override
    public boolean anyExited() {
        return requireNonNull(accounts).checkpoints().anyExited();
    }

    @Override
    public void ask(Checkpoints.Asker asker) {
        requireNonNull(accounts).checkpoints().ask(asker);
    }

    @Override
    public void review() {
        if (accounts != null) {
            accounts.checkpoints().review();
        }
    }

    @Override
    public void finish() {
        if (accounts == null) {
            return;
        }
        boolean well = launches.values().stream().allMatch(SavedLaunch::allEndedWell);
        Ranges cutShort = launches.values().stream().map(SavedLaunch::cutShort).reduce(Ranges.NONE, Ranges::union);
        if (well && accounts.ledger().hasPending() && !accounts.ledger().isStoring()) {
            accounts.ledger().finish();
        } else if (!accounts.ledger().finishEarly() && !cutShort.isEmpty()) {
            job.warnings()
                    .warn(
                            Warnings.Kind.CUT_SHORT,
                            "a save is dropped: " + cutShort.named("rank") + " ended in the middle of it\n"
                                    + (well ? "Rename a save's folder before the rank exits." : SaveLedger.MORE_TIME));
        }
    }

    @Override
    public void drop(Ranges ranks, String problem, String remedy) {
        if (accounts != null) {
            accounts.checkpoints().abandon(problem, remedy);
            accounts.ledger().forget(ranks);
            launches.values().removeIf(launch -> launch.drop(ranks));
        }
    }

    @Override
    public void whole(long number, List<SavedRank> parts) {
        SavedLaunch.Accounts open = requireNonNull(accounts);
        job.committer()
                .commit(
                        number,
                        parts,
                        Map.of(),
                        () -> open.checkpoints().complete(number),
                        why -> open.ledger().giveUp(number, Warnings.Kind.NOT_STORED, why));
    }

    @Override
    public void givenUp(long number, Warnings.Kind kind, String why) {
        job.warnings().warn(kind, "snapshot " + number + " is given up: " + why);
    }

    @Override
    public void discard(ProcessName rank, long number) {
        job.folder().discard(rank, number);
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
