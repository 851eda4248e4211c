package dev.muster.sstore.stage;

import dev.muster.core.Loop;
import dev.muster.core.ProcessName;
import dev.muster.core.protocol.ChunkReceiver;
import dev.muster.core.protocol.ChunkSender;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.files.FileTasks;
import dev.muster.files.TreeReader;
import dev.muster.files.TreeWriter;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.routed.shared.TypedMessenger.Bulk;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * This node's ends of the transfers between the daemons and the head. The head lets a few run at a time, so that its
 * memory does not grow with the job. All messages share a lane, and so keep their order.
 */
final class TreeTransfers {
    /** Chunks that may be anywhere between the sender's disk and the receiver's. */
    static final int WINDOW_CHUNKS = 8;

    private static final int AT_ONCE = 8;

    /** Names one end of a transfer. For its own ranks the head holds both ends. */
    record EndId(int daemon, ProcessName rank, long serial, boolean atHead) {
        EndId other() {
            return new EndId(daemon, rank, serial, !atHead);
        }

        int peer() {
            return atHead ? daemon : Router.HEAD;
        }
    }

    record StageChunk(EndId to, ChunkSender.Chunk chunk) implements Bulk {}

    /** A first credit, for nothing written, tells a daemon that it may begin to send. */
    record StageCredit(EndId to, long written) implements Bulk {}

    /** The receiver has all files, or either end gives up. */
    record StageEnded(EndId to, Optional<String> failure) implements Bulk {}

    private record TransferEnd(
            Consumer<ChunkSender.Chunk> onChunk,
            LongConsumer onCredit,
            Runnable close,
            Runnable done,
            Consumer<String> failed) {}

    private final Loop loop;
    private final TypedMessenger messenger;
    private final Map<EndId, TransferEnd> ends = new HashMap<>();
    private final LinkedHashMap<EndId, Runnable> waiting = new LinkedHashMap<>();
    private final Set<EndId> running = new HashSet<>();

    TreeTransfers(Loop loop, TypedMessenger messenger) {
        this.loop = loop;
        this.messenger = messenger;
        messenger.listen(StageChunk.class, (_, sent) -> at(sent.to, end -> end.onChunk.accept(sent.chunk)));
        messenger.listen(StageCredit.class, (_, sent) -> at(sent.to, end -> end.onCredit.accept(sent.written)));
        messenger.listen(
                StageEnded.class,
                (_, sent) -> finish(sent.to, sent.failure.map(why -> sent.to.atHead ? why : "on the head: " + why)));
    }

    /** {@code done} runs once the other end has all files. */
    void send(EndId id, SavedTree tree, Runnable done, Consumer<String> failed) {
        ChunkSender sender = new ChunkSender(
                new TreeReader(loop, tree, reason -> finishBoth(id, Optional.of(reason))),
                new CreditWindow(WINDOW_CHUNKS, id.peer()),
                chunk -> messenger.send(id.peer(), new StageChunk(id.other(), chunk)));
        LongConsumer onCredit = written -> sender.acknowledged(id.peer(), written);
        add(id, new TransferEnd(_ -> {}, onCredit, sender::stop, done, failed), sender::start);
    }

    /** Makes the folder {@code root}. The head syncs what it receives, since that becomes part of a snapshot. */
    void receive(EndId id, Path root, Runnable done, Consumer<String> failed) {
        Consumer<String> fail = reason -> finishBoth(id, Optional.of(reason));
        LongConsumer credit = written -> messenger.send(id.peer(), new StageCredit(id.other(), written));
        TreeWriter writer = new TreeWriter(new FileTasks(loop), root, id.atHead, (_, _) -> {}, fail);
        ChunkReceiver receiver = new ChunkReceiver(
                writer,
                new CreditWindow.Acknowledger(WINDOW_CHUNKS, credit),
                () -> finishBoth(id, Optional.empty()),
                fail);
        add(id, new TransferEnd(receiver::received, _ -> {}, writer::close, done, failed), () -> credit.accept(0));
    }

    private void add(EndId id, TransferEnd end, Runnable start) {
        ends.put(id, end);
        if (id.atHead) {
            waiting.put(id, start);
            startWaiting();
        }
    }

    private void startWaiting() {
        while (running.size() < AT_ONCE && !waiting.isEmpty()) {
            Map.Entry<EndId, Runnable> next = waiting.pollFirstEntry();
            running.add(next.getKey());
            next.getValue().run();
        }
    }

    private void at(EndId id, Consumer<TransferEnd> action) {
        Optional.ofNullable(ends.get(id)).ifPresent(action);
    }

    private void finishBoth(EndId id, Optional<String> failure) {
        messenger.send(id.peer(), new StageEnded(id.other(), failure));
        finish(id, failure);
    }

    private void finish(EndId id, Optional<String> failure) {
        at(id, end -> {
            remove(id);
            startWaiting();
            failure.ifPresentOrElse(end.failed, end.done);
        });
    }

    /** Closes some ends without calling back. A daemon tells the head, whose turn would otherwise stay taken. */
    void cancel(Predicate<EndId> which) {
        List<EndId> cancelled = ends.keySet().stream().filter(which).toList();
        for (EndId id : cancelled) {
            remove(id);
            if (!id.atHead) {
                messenger.send(id.peer(), new StageEnded(id.other(), Optional.of("the rank has ended")));
            }
        }
        startWaiting();
    }

    private void remove(EndId id) {
        at(id, end -> end.close.run());
        ends.remove(id);
        waiting.remove(id);
        running.remove(id);
    }
}
