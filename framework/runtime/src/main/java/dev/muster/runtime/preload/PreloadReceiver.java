package dev.muster.runtime.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.odls.RankSpec;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.routed.shared.Router;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's side: it has the chunks written, gives credit for them, and starts ranks among the files. */
public final class PreloadReceiver {
    private static final int CHUNKS_PER_CREDIT = PreloadSender.WINDOW_CHUNKS / 4;

    /** The head waits only so long for the end of a launch. The removal goes on after it. */
    private static final Duration TIME_TO_REMOVE = Duration.ofSeconds(3);

    private final Node node;
    private final Messenger channel;
    private final boolean holdsPrograms;
    private final Consumer<Refusal> failed;
    private PreloadTarget.@Nullable Folder folder;
    private Runnable afterRemoval = () -> {};
    private long received;
    private boolean stopped;

    public PreloadReceiver(Node node, Messenger channel, boolean holdsPrograms, Consumer<Refusal> failed) {
        this.node = node;
        this.channel = channel;
        this.holdsPrograms = holdsPrograms;
        this.failed = failed;
    }

    /** Calls back when every file is whole. */
    public void start(Consumer<String> warn, Runnable whole) {
        channel.listen(PreloadSender.CHUNK, (head, message) -> {
            if (!stopped) {
                take(message.number(), message.rest(), whole);
            }
        });
        try {
            folder = node.facility(PreloadTarget.class).open(node, warn, this::fail);
        } catch (Refusal e) {
            node.loop().post(() -> fail(e));
            stopped = true;
        }
    }

    private void take(long number, Bytes chunk, Runnable whole) {
        if (number != received++) {
            fail(new Refusal("a part of the preloaded files was lost on the way", "Run the job again."));
            return;
        }
        requireNonNull(folder).write(chunk, () -> {
            if (stopped) {
                return;
            }
            if (chunk.isEmpty()) {
                whole.run();
            } else if ((number + 1) % CHUNKS_PER_CREDIT == 0) {
                credit(new WireWriter().number(number + 1).toBytes());
            }
        });
    }

    private void fail(Refusal reason) {
        stopped = true;
        credit(Bytes.EMPTY);
        failed.accept(reason);
    }

    /** An empty one says that this node wants no more. */
    private void credit(Bytes message) {
        channel.send(Router.HEAD, PreloadSender.CREDIT, Lane.CONTROL, message);
    }

    /** Returns the rank as it starts with the files: in their folder, unless the user named another. */
    public RankSpec settle(RankSpec rank) {
        Bytes path = requireNonNull(folder).path();
        List<Bytes> command = new ArrayList<>(rank.command());
        if (holdsPrograms) {
            Bytes program = command.getFirst();
            // Where it can be, the name is one that means the same on every node.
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
        stopped = true;
        credit(Bytes.EMPTY);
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
