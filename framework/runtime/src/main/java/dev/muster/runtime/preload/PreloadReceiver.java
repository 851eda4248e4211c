package dev.muster.runtime.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.ChunkReceiver;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.odls.RankSpec;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.TypedMessenger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's side of preloading. It has the files written, and points the ranks at them. */
public final class PreloadReceiver {
    /** The head waits only so long for the end of a launch. The removal goes on after it. */
    private static final Duration TIME_TO_REMOVE = Duration.ofSeconds(3);

    private final Node node;
    private final TypedMessenger channel;
    private final boolean holdsPrograms;
    private final Consumer<Refusal> failed;
    private PreloadTarget.@Nullable Folder folder;
    private Runnable afterRemoval = () -> {};
    private @Nullable ChunkReceiver receiver;

    public PreloadReceiver(Node node, Messenger channel, boolean holdsPrograms, Consumer<Refusal> failed) {
        this.node = node;
        this.channel = new TypedMessenger(channel);
        this.holdsPrograms = holdsPrograms;
        this.failed = failed;
    }

    /** Calls back when every file is whole. */
    public void start(Set<Bytes> programs, Consumer<String> warn, Runnable whole) {
        channel.listen(PreloadSender.PreloadChunk.class, (_, message) -> {
            if (receiver != null) {
                receiver.received(message.chunk());
            }
        });
        try {
            folder = node.facility(PreloadTarget.class)
                    .open(node, holdsPrograms ? programs : Set.of(), warn, this::fail);
            receiver = new ChunkReceiver(
                    folder,
                    new CreditWindow.Acknowledger(
                            PreloadSender.WINDOW_CHUNKS,
                            written -> channel.sendToHead(new PreloadSender.PreloadCredit(written))),
                    whole,
                    reason -> fail(new Refusal("cannot preload: " + reason, "Run the job again.")));
        } catch (Refusal e) {
            node.loop().post(() -> fail(e));
        }
    }

    private void fail(Refusal reason) {
        stop();
        failed.accept(reason);
    }

    private void stop() {
        if (receiver != null) {
            receiver.stop();
        }
        channel.sendToHead(new PreloadSender.PreloadStopped());
    }

    /** Returns the rank as it starts with the files: in their folder, unless the user named another. */
    public RankSpec settle(RankSpec rank) {
        Bytes path = requireNonNull(folder).path();
        List<Bytes> command = new ArrayList<>(rank.command());
        if (holdsPrograms) {
            Bytes program = command.getFirst();
            // A relative name is used where possible, since it is the same on every node.
            Bytes from = rank.directoryRequired() ? path : Bytes.utf8(".");
            command.set(0, Bytes.join(List.of(from, Bytes.utf8("/"), program.slice(program.lastIndexOf('/') + 1))));
        }
        return new RankSpec(
                rank.rank(),
                command,
                rank.environment().set("MUSTER_PRELOAD_DIR", path),
                rank.directoryRequired() ? rank.directory() : path,
                true,
                rank.input(),
                rank.cpus());
    }

    /** Takes no more chunks, and calls back later, when the files are gone. */
    public void remove(Runnable removed) {
        stop();
        if (folder == null) {
            node.loop().post(removed);
            return;
        }
        Loop.Timer limit = node.loop().after(TIME_TO_REMOVE, () -> afterRemoval.run());
        afterRemoval = () -> {
            afterRemoval = () -> {};
            limit.cancel();
            removed.run();
        };
        folder.remove(() -> afterRemoval.run());
    }
}
