package dev.muster.runtime.snapshots;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Selector;
import dev.muster.odls.RankSpec;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.restartfiles.RestartArguments;
import dev.muster.runtime.snapshots.SaveMessages.DropSaves;
import dev.muster.runtime.snapshots.SaveMessages.SaveNow;
import dev.muster.runtime.snapshots.SaveMessages.WhoIsReady;
import dev.muster.sstore.Store;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** On a daemon: what one launch's ranks save and restore, from before they start until their last save is stored. */
public interface NodeSaves {
    /** Takes the store that the head has opened already, if this is the head. */
    static NodeSaves open(Node node, Selector selector, Messenger channel, LaunchSpec spec, @Nullable Store heads) {
        SavePlan plan = spec.saving().orElseThrow();
        return plan.files().isPresent()
                ? new LocalRestartFiles(node, selector, channel, spec, heads)
                : new LocalSaves(node, selector, channel, plan, spec.epoch(), heads);
    }

    /** On a daemon that has no rank in the launch, where the head's broadcasts would pile up unread. */
    static void ignore(TypedMessenger messenger) {
        for (Class<? extends Record> type : List.of(WhoIsReady.class, SaveNow.class, DropSaves.class)) {
            messenger.listen(type, (_, _) -> {});
        }
        RestartFileMessages.ORDERS.forEach(type -> messenger.listen(type, (_, _) -> {}));
    }

    /** Takes what is to run whenever a rank begins or finishes a save. */
    void onSaving(Runnable listener);

    /** Makes the ranks' folders, and calls back once: when all are ready, or at the first that fails. */
    void prepare(Collection<Integer> ranks, Runnable ready, Consumer<Refusal> failed);

    Path restoreFolder(int rank);

    /** Returns the rank's command, with the arguments for a restart if it goes on from a snapshot. */
    default List<Bytes> command(LaunchSpec spec, int rank) {
        SavePlan plan = spec.saving().orElseThrow();
        int program = spec.namespace().programOf(rank);
        List<Bytes> command = spec.processes().programs().get(program).command();
        List<Bytes> words = plan.restartArguments().get(program);
        if (words == null || plan.from().isEmpty()) {
            return command;
        }
        String newest = plan.files().map(SavePlan.RestartFiles::newest).orElse("");
        return RestartArguments.fill(command, words, rank, restoreFolder(rank), newest);
    }

    /** Is called just before the ranks start, when their folders are known. It may refuse. */
    default void starting(List<RankSpec> ranks) {}

    void setVariables(int rank, Environment environment);

    void started(int rank, int pid);

    /** Must come before the exit is reported, so that the head has heard of the rank's last save by then. */
    void exited(int rank, int pid, boolean well);

    /** Is called when a rank has failed, and when nothing is left of the ranks. */
    void lastLook();
}
