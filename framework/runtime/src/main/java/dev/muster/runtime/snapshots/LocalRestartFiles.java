package dev.muster.runtime.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.odls.RankSpec;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.restartfiles.CloseJudge;
import dev.muster.runtime.restartfiles.FileChange;
import dev.muster.runtime.restartfiles.FilePattern;
import dev.muster.runtime.restartfiles.RestartFileAccess;
import dev.muster.runtime.snapshots.RestartFileMessages.CheckFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.CopyFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.FileChanged;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesChecked;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesCopied;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesJudged;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesNotStored;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesRestored;
import dev.muster.runtime.snapshots.RestartFileMessages.StoreFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.WritersEnded;
import dev.muster.runtime.snapshots.RestartFileMessages.WritersSignalled;
import dev.muster.runtime.snapshots.SaveMessages.DropSaves;
import dev.muster.runtime.snapshots.SaveMessages.SaveNow;
import dev.muster.runtime.snapshots.SaveMessages.SaveStored;
import dev.muster.runtime.snapshots.SaveMessages.SaverExited;
import dev.muster.runtime.snapshots.SaveMessages.SavesPrepared;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** On a daemon: reports the restart files that are written here, copies them when the head says so, and restores them. */
final class LocalRestartFiles implements NodeSaves {
    private final Node node;
    private final TypedMessenger messenger;
    private final SavePlan plan;
    private final SavePlan.RestartFiles files;
    private final Store store;
    private final RestartFileAccess access;
    private final CloseJudge judge;
    private final int self;
    private final int epoch;
    /** The daemon that fills this node's restore folder. */
    private final int restorer;

    private final Set<Integer> pids = new HashSet<>();
    /** The names under which the store keeps folders for this daemon. */
    private final List<ProcessName> prepared = new ArrayList<>();
    /** Files that have changed since the last rank ended, of which the head hears nothing. */
    private final Set<String> changedLate = new HashSet<>();

    private @Nullable ProcessName part;
    private @Nullable Runnable onSaving;
    private int running;

    LocalRestartFiles(Node node, Selector selector, Messenger channel, LaunchSpec spec, @Nullable Store heads) {
        this.node = node;
        messenger = new TypedMessenger(channel);
        plan = spec.saving().orElseThrow();
        files = plan.files().orElseThrow();
        self = channel.self();
        epoch = spec.epoch();
        store = heads != null ? heads : plan.open(node, selector, channel);
        boolean shared =
                plan.url().isEmpty() && store.restoreFolder(restored(0, self)).startsWith(plan.workspace());
        // Ranks that go on without a lost node must not wait for it.
        boolean alone = selector.settings().get(Frameworks.ERRMGR.selection()).equals("continue");
        restorer = shared && !alone ? spec.daemonOf(0) : self;
        List<Path> excluded = plan.url().isPresent()
                ? List.of()
                : List.of(requireNonNull(Path.of(plan.workspace()).getParent()));
        access = node.facility(RestartFileAccess.Source.class)
                .open(files.patterns().stream().map(FilePattern::new).toList(), excluded, this::changed);
        judge = new CloseJudge(
                node.loop(),
                Duration.ofMillis(node.get(Frameworks.SETTLE_MS)),
                () -> access.allRun(pids),
                name -> messenger.sendToHead(new FileChanged(name, FileChange.CUT_SHORT)));
        messenger.listen(SaveNow.class, (_, _) -> askToSave());
        messenger.listen(CopyFiles.class, (_, order) -> copy(order));
        messenger.listen(CheckFiles.class, (_, _) -> {
            access.catchUp();
            messenger.sendToHead(new FilesChecked());
        });
        messenger.listen(StoreFiles.class, (_, order) -> store(order.number()));
        messenger.listen(DropSaves.class, (_, _) -> {
            access.close();
            judge.cancel();
            prepared.forEach(store::drop);
            if (heads == null) {
                store.close();
            }
        });
    }

    @Override
    public void onSaving(Runnable listener) {
        onSaving = listener;
    }

    @Override
    public void prepare(Collection<Integer> ranks, Runnable ready, Consumer<Refusal> failed) {
        running = ranks.size();
        Runnable report = () -> {
            messenger.sendToHead(new SavesPrepared(ranks.size()));
            ready.run();
        };
        boolean waits = plan.from().isPresent() && restorer != self;
        messenger.listen(FilesRestored.class, (_, _) -> {
            if (waits) {
                report.run();
            }
        });
        if (plan.from().isEmpty()) {
            // A node that cannot store must fail the job now, and not after hours.
            prepared.add(restored(0, self));
            store.prepare(prepared.getLast(), Optional.empty(), report, failed);
        } else if (!waits) {
            restore(new ArrayList<>(), report, failed);
        }
    }

    private void restore(List<Path> folders, Runnable ready, Consumer<Refusal> failed) {
        if (folders.size() < files.parts()) {
            ProcessName next = restored(folders.size(), self);
            prepared.add(next);
            folders.add(store.restoreFolder(next));
            store.prepare(next, plan.from(), () -> restore(folders, ready, failed), failed);
            return;
        }
        access.merge(
                folders,
                ready,
                why -> failed.accept(new Refusal(
                        "cannot restore the files on " + node.hostName() + ": " + why,
                        "Check that the node has room.")));
    }

    /** A store gives each name a folder of its own, so each daemon restores under an epoch that no rank reaches. */
    private static ProcessName restored(int part, int daemon) {
        return new ProcessName(1, part, Integer.MAX_VALUE - daemon);
    }

    @Override
    public Path restoreFolder(int rank) {
        return store.restoreFolder(restored(0, restorer));
    }

    @Override
    public void starting(List<RankSpec> ranks) {
        Path home = Path.of(node.environment().text("HOME").orElse("/"));
        ranks.stream()
                .map(rank -> rank.directory().toString())
                .distinct()
                .forEach(folder -> access.watch(Path.of(folder), home));
    }

    @Override
    public void setVariables(int rank, Environment environment) {
        environment.set("MUSTER_CHECKPOINT_SIGNAL", node.get(Frameworks.CHECKPOINT_SIGNAL));
        plan.from()
                .ifPresent(id -> environment
                        .set("MUSTER_RESTORE_DIR", restoreFolder(rank).toString())
                        .set("MUSTER_SNAPSHOT", Long.toString(id.number())));
    }

    private void askToSave() {
        RankWatch watch = node.facility(RankWatch.class);
        String signal = node.get(Frameworks.CHECKPOINT_SIGNAL);
        if (!watch.handling(pids, signal).isEmpty()) {
            messenger.sendToHead(new WritersSignalled());
            watch.signal(pids, signal);
        }
    }

    private void changed(String name, FileChange change) {
        if (onSaving != null && change != FileChange.REMOVED) {
            onSaving.run();
        }
        if (running == 0 && change != FileChange.RENAMED) {
            changedLate.add(name);
            return;
        }
        changedLate.remove(name);
        messenger.sendToHead(new FileChanged(name, change));
        judge.changed(name, change);
    }

    @Override
    public void started(int rank, int pid) {
        pids.add(pid);
    }

    @Override
    public void exited(int rank, int pid, boolean well) {
        pids.remove(pid);
        access.catchUp();
        running--;
        if (!well) {
            judge.rankFailed();
        } else if (running == 0) {
            judge.ranksEnded();
            messenger.sendToHead(new WritersEnded());
        }
        messenger.sendToHead(new SaverExited(rank, well, false));
    }

    @Override
    public void lastLook() {
        access.catchUp();
        if (running > 0) {
            judge.rankFailed();
        }
    }

    private void copy(CopyFiles order) {
        access.catchUp();
        List<String> names = List.copyOf(order.holders().keySet());
        List<String> own = names.stream()
                .filter(name -> requireNonNull(order.holders().get(name)) == self)
                .toList();
        judge.judge(names, whole -> messenger.sendToHead(new FilesJudged(order.round(), whole)));
        Consumer<String> failed = why -> messenger.sendToHead(new FilesCopied(Map.of(), Optional.of(why)));
        Consumer<Map<String, String>> copied = stamps -> {
            access.catchUp();
            Optional<String> late = own.stream().filter(changedLate::contains).findFirst();
            messenger.sendToHead(
                    new FilesCopied(stamps, late.map(name -> "'" + name + "' changed after the ranks had ended")));
        };
        int index = order.parts().indexOf(self);
        if (index < 0) {
            access.copy(names, own, null, copied, failed);
            return;
        }
        ProcessName name = new ProcessName(1, index, epoch);
        Runnable start = () -> {
            part = name;
            access.copy(names, own, store.saveFolder(name).resolve(Long.toString(order.number())), copied, failed);
        };
        if (part != null) {
            start.run();
            return;
        }
        prepared.add(name);
        store.prepare(name, Optional.empty(), start, refusal -> {
            prepared.remove(name);
            store.drop(name);
            failed.accept(refusal.getMessage().lines().findFirst().orElse(""));
        });
    }

    private void store(long number) {
        if (part != null) {
            store.store(
                    part,
                    number,
                    saved -> messenger.sendToHead(new SaveStored(number, saved)),
                    refusal -> messenger.sendToHead(new FilesNotStored(refusal.getMessage())));
        }
    }
}
