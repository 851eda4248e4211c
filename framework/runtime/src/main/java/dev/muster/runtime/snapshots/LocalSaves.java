package dev.muster.runtime.snapshots;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.snapshots.SaveMessages.DropSaves;
import dev.muster.runtime.snapshots.SaveMessages.SaveNow;
import dev.muster.runtime.snapshots.SaveMessages.SaverExited;
import dev.muster.runtime.snapshots.SaveMessages.SaversReady;
import dev.muster.runtime.snapshots.SaveMessages.SavesPrepared;
import dev.muster.runtime.snapshots.SaveMessages.WhoIsReady;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** On a daemon: the save folders of one launch's ranks. */
final class LocalSaves implements NodeSaves {
    private final Node node;
    private final TypedMessenger messenger;
    private final SavePlan plan;
    private final Store store;
    private final RankWatch watch;
    private final String signal;
    private final int epoch;
    private final Map<Integer, Runnable> watched = new HashMap<>();
    private final Map<Integer, Integer> ranksByPid = new HashMap<>();
    private final Map<Integer, RankSaves> savers = new HashMap<>();
    private @Nullable Runnable onSaving;
    private int unprepared;

    LocalSaves(Node node, Selector selector, Messenger channel, SavePlan plan, int epoch, @Nullable Store heads) {
        this.node = node;
        this.messenger = new TypedMessenger(channel);
        this.plan = plan;
        this.epoch = epoch;
        store = heads != null ? heads : plan.open(node, selector, channel);
        watch = node.facility(RankWatch.class);
        signal = node.get(Frameworks.CHECKPOINT_SIGNAL);
        messenger.listen(WhoIsReady.class, (_, message) -> sayWhoIsReady(message.round()));
        messenger.listen(SaveNow.class, (_, _) -> watch.signal(ranksByPid.keySet(), signal));
        messenger.listen(DropSaves.class, (_, message) -> {
            for (int rank : message.ranks().toArray()) {
                if (watched.containsKey(rank)) {
                    watched.remove(rank).run();
                    store.drop(name(rank));
                }
            }
            if (watched.isEmpty() && heads == null) {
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
        unprepared = ranks.size();
        for (int rank : ranks) {
            watched.put(rank, () -> {});
            store.prepare(
                    name(rank),
                    plan.from(),
                    () -> {
                        RankSaves saves =
                                new RankSaves(name(rank), store, watch, messenger, node.get(Frameworks.PENDING_SAVES));
                        savers.put(rank, saves);
                        watched.put(rank, watch.watch(store.saveFolder(name(rank)), (entry, arrival) -> {
                            if (onSaving != null) {
                                onSaving.run();
                            }
                            saves.arrived(entry, arrival);
                        }));
                        if (--unprepared == 0) {
                            messenger.sendToHead(new SavesPrepared(ranks.size()));
                            ready.run();
                        }
                    },
                    refusal -> {
                        if (unprepared > 0) {
                            unprepared = -1;
                            failed.accept(refusal);
                        }
                    });
        }
    }

    @Override
    public Path restoreFolder(int rank) {
        return store.restoreFolder(name(rank));
    }

    @Override
    public void setVariables(int rank, Environment environment) {
        environment
                .set("MUSTER_SAVE_DIR", store.saveFolder(name(rank)).toString())
                .set("MUSTER_CHECKPOINT_SIGNAL", signal);
        plan.from()
                .ifPresent(id -> environment
                        .set("MUSTER_RESTORE_DIR", restoreFolder(rank).toString())
                        .set("MUSTER_SNAPSHOT", Long.toString(id.number())));
    }

    @Override
    public void started(int rank, int pid) {
        ranksByPid.put(pid, rank);
    }

    @Override
    public void exited(int rank, int pid, boolean well) {
        ranksByPid.remove(pid);
        lastLook();
        RankSaves saves = savers.get(rank);
        messenger.sendToHead(new SaverExited(rank, well, saves != null && saves.isSaving()));
    }

    @Override
    public void lastLook() {
        watch.catchUp();
    }

    private void sayWhoIsReady(int round) {
        // A save from before the request must not pass for its answer.
        watch.catchUp();
        List<Integer> handling = watch.handling(ranksByPid.keySet(), signal).stream()
                .map(ranksByPid::get)
                .toList();
        messenger.sendToHead(new SaversReady(round, Ranges.of(ranksByPid.values()), Ranges.of(handling)));
    }

    private ProcessName name(int rank) {
        return new ProcessName(1, rank, epoch);
    }
}
