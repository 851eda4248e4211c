package dev.muster.files;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Copies trees of files between the members of a {@link Messenger}. One member calls {@link #send} and the other {@link
 * #receive} with the same name, in either order. Each name is used once.
 *
 * <p>Every part has a checksum, and the sender reads only a few megabytes ahead of the receiver's disk. The head lets eight
 * transfers run at a time, so its memory does not grow with the job. Make all calls on the loop. Each end gets one callback,
 * later, unless it is cancelled first. A failure at one end also fails the other. Its reason is a phrase for a message.
 */
public final class TreeTransfers {
    /** Chunks that may be anywhere between the sender's disk and the receiver's. */
    static final int WINDOW_CHUNKS = 8;

    static final int AT_ONCE = 8;
    private static final int HEAD = 0;

    /** This member's end of a transfer. */
    @ProviderType
    public interface Transfer {
        /** Gives up, unless it is over. This end gets no callback, and the other fails. */
        void cancel();

        /** Cancels, and calls back when this end has closed its files and removed an unfinished tree. */
        void cancel(Runnable closed);
    }

    /** A member can hold both ends. */
    record EndId(String name, boolean sends) {
        EndId other() {
            return new EndId(name, !sends);
        }
    }

    /**
     * An end has opened, or has closed because the receiver has all files or for a failure. The two share a tag, so that they
     * keep their order while they wait for a listener.
     */
    record EndNews(EndId to, boolean open, Optional<String> failure) {}

    record TreeChunk(EndId to, ChunkSender.Chunk chunk) {}

    /** A first credit, for nothing written, starts a sender that does not lead. */
    record TreeCredit(EndId to, long written) {}

    private final Node node;
    private final Messenger messenger;
    private final String tag;
    private final Map<EndId, TransferEnd> ends = new LinkedHashMap<>();
    /** Who has opened the other end of one that is not open here yet, and why it gave up again, if it has. */
    private final Map<EndId, Map<Integer, Optional<String>>> early = new HashMap<>();
    /** Why a leading end gave up before the other had opened. */
    private final Map<EndId, String> abandoned = new HashMap<>();

    private final SequencedSet<TransferEnd> waiting = new LinkedHashSet<>();
    private final Set<TransferEnd> running = new HashSet<>();
    private final Set<Integer> lost = new HashSet<>();

    /** Every member that takes part makes one with the same tag, such as "sstore.stage". Its messages' tags start so. */
    public TreeTransfers(Node node, Messenger messenger, String tag) {
        this.node = node;
        this.messenger = messenger;
        this.tag = tag;
        listen(EndNews.class, (from, news) -> {
            if (news.open) {
                opened(news.to, from);
            } else {
                closed(news.to, from, news.failure);
            }
        });
        listenAtEnd(TreeChunk.class, TreeChunk::to, (end, _, sent) -> end.received(sent.chunk));
        listenAtEnd(TreeCredit.class, TreeCredit::to, (end, from, sent) -> end.credited(from, sent.written));
    }

    /** Sends a tree to a member, which may be this one. {@code done} runs once that has all of it. */
    public Transfer send(String name, int to, TreeSource source, Runnable done, Consumer<String> failed) {
        return new SendingEnd(name, Set.of(to), false, source, done, failed).open();
    }

    /**
     * On the head, sends a tree down the daemons' tree, so that it crosses each link once. It starts when each of the members
     * has called {@link #receive} or is lost. Only the end that fails hears of it. A receiver that fails is left out, and
     * {@code done} runs when none is left to wait for. If this end fails or is cancelled, the receivers wait until they are
     * cancelled.
     */
    public Transfer broadcast(String name, Ranges members, TreeSource source, Runnable done, Consumer<String> failed) {
        if (messenger.self() != HEAD) {
            throw new IllegalStateException("only the head can broadcast a tree");
        }
        Set<Integer> receivers = new TreeSet<>();
        for (int member : members.toArray()) {
            receivers.add(member);
        }
        return new SendingEnd(name, receivers, true, source, done, failed).open();
    }

    /** Receives what a member sends or broadcasts. A tree that stays unfinished is removed. */
    public Transfer receive(String name, int from, TreeTarget target, Runnable done, Consumer<String> failed) {
        return new ReceivingEnd(name, from, target, done, failed).open();
    }

    /** Fails the transfers with a member that is gone. Those that only passed through it go on. */
    public void lost(int member) {
        lost.add(member);
        List.copyOf(ends.values()).forEach(end -> end.peerLost(member));
    }

    /** Cancels every transfer. */
    public void close() {
        waiting.clear();
        List.copyOf(ends.values()).forEach(Transfer::cancel);
    }

    private interface EndHandler<M> {
        void received(TransferEnd end, int from, M message);
    }

    private <M extends Record> void listen(Class<M> type, BiConsumer<Integer, M> handler) {
        messenger.listen(tagOf(type), (from, in) -> handler.accept(from, RecordCodec.read(type, in)));
    }

    private <M extends Record> void listenAtEnd(Class<M> type, Function<M, EndId> id, EndHandler<M> handler) {
        listen(type, (from, message) -> {
            TransferEnd end = ends.get(id.apply(message));
            if (end != null) {
                handler.received(end, from, message);
            }
        });
    }

    private String tagOf(Class<?> type) {
        return tag + "." + type.getSimpleName();
    }

    /** All messages share a lane, and so keep their order. */
    private void tell(int member, Record message) {
        if (!lost.contains(member)) {
            messenger.send(member, tagOf(message.getClass()), Lane.BULK, RecordCodec.encode(message));
        }
    }

    private void opened(EndId id, int peer) {
        TransferEnd end = ends.get(id);
        String failure = abandoned.get(id);
        if (end != null) {
            end.absent.remove(peer);
            end.queue();
        } else if (failure != null) {
            tell(peer, new EndNews(id.other(), false, Optional.of(failure)));
        } else {
            early.computeIfAbsent(id, _ -> new LinkedHashMap<>()).put(peer, Optional.empty());
        }
    }

    private void closed(EndId id, int peer, Optional<String> failure) {
        Optional<String> located = failure.map(why -> peer == HEAD ? "on the head: " + why : why);
        TransferEnd end = ends.get(id);
        Map<Integer, Optional<String>> opened = early.get(id);
        if (end != null) {
            end.peerClosed(peer, located);
        } else if (opened != null) {
            opened.put(peer, located);
        }
    }

    private void startWaiting() {
        while (running.size() < AT_ONCE && !waiting.isEmpty()) {
            TransferEnd next = waiting.removeFirst();
            running.add(next);
            next.start();
        }
    }

    /** One end leads: it waits for the other to open, then for its turn, and then starts the transfer. */
    private abstract class TransferEnd implements Transfer {
        final EndId id;
        final Set<Integer> peers;
        final FileTasks tasks = new FileTasks(node);
        /** The peers whose ends a leading end still waits for. */
        private final Set<Integer> absent = new HashSet<>();

        private final boolean leads;
        private final Runnable done;
        private final Consumer<String> failed;

        TransferEnd(EndId id, Set<Integer> peers, Runnable done, Consumer<String> failed) {
            this.id = id;
            this.peers = new TreeSet<>(peers);
            this.done = done;
            this.failed = failed;
            // The head leads, so that it hands out all turns. Between equals the sender does.
            boolean atHead = messenger.self() == HEAD;
            leads = id.sends ? atHead || !peers.contains(HEAD) : atHead && !peers.contains(HEAD);
        }

        abstract void start();

        abstract void closeFiles();

        boolean broadcasts() {
            return false;
        }

        void received(ChunkSender.Chunk chunk) {}

        void credited(int peer, long written) {}

        /** The peer is done, has failed or is lost. */
        void left(int peer, Optional<String> failure) {
            finish(failure);
        }

        final Transfer open() {
            if (ends.putIfAbsent(id, this) != null) {
                throw new IllegalArgumentException("the transfer '" + id.name + "' is open already");
            }
            Map<Integer, Optional<String>> opened =
                    Optional.ofNullable(early.remove(id)).orElse(Map.of());
            for (int peer : peers) {
                if (!leads) {
                    tell(peer, new EndNews(id.other(), true, Optional.empty()));
                } else if (!opened.containsKey(peer)) {
                    absent.add(peer);
                }
            }
            tasks.answer(() -> {
                opened.forEach((peer, failure) -> failure.ifPresent(_ -> peerClosed(peer, failure)));
                lost.forEach(this::peerLost);
                queue();
            });
            return this;
        }

        final boolean isOpen() {
            return equals(ends.get(id));
        }

        private void queue() {
            if (leads && isOpen() && absent.isEmpty() && !running.contains(this)) {
                waiting.add(this);
                startWaiting();
            }
        }

        private void peerLost(int member) {
            peerClosed(member, Optional.of("the other node was lost"));
        }

        private void peerClosed(int peer, Optional<String> failure) {
            if (isOpen() && peers.remove(peer)) {
                absent.remove(peer);
                left(peer, failure);
                queue();
            }
        }

        final void fail(String reason) {
            finish(Optional.of(reason));
        }

        final void finish(Optional<String> failure) {
            if (shut(failure)) {
                failure.ifPresentOrElse(failed, done);
            }
        }

        /** Tells the peers that are left, and returns whether this end was open. */
        private boolean shut(Optional<String> failure) {
            if (!ends.remove(id, this)) {
                return false;
            }
            for (int peer : broadcasts() ? Set.<Integer>of() : peers) {
                if (absent.contains(peer)) {
                    failure.ifPresent(reason -> abandoned.put(id, reason));
                } else {
                    tell(peer, new EndNews(id.other(), false, failure));
                }
            }
            closeFiles();
            waiting.remove(this);
            running.remove(this);
            startWaiting();
            return true;
        }

        @Override
        public final void cancel() {
            shut(Optional.of("the transfer was cancelled"));
        }

        @Override
        public final void cancel(Runnable closed) {
            cancel();
            tasks.cleanUp(() -> {}, closed);
        }
    }

    private final class SendingEnd extends TransferEnd {
        private final boolean broadcasts;
        private final TreeReader reader;
        private @Nullable ChunkSender sender;

        SendingEnd(
                String name,
                Set<Integer> receivers,
                boolean broadcasts,
                TreeSource source,
                Runnable done,
                Consumer<String> failed) {
            super(new EndId(name, true), receivers, done, failed);
            this.broadcasts = broadcasts;
            this.reader = new TreeReader(tasks, source, this::fail);
        }

        @Override
        void start() {
            if (peers.isEmpty()) {
                finish(Optional.empty());
                return;
            }
            int[] receivers = peers.stream().mapToInt(peer -> peer).toArray();
            // A broadcast crosses several links, so more of it is under way.
            int window = broadcasts ? 2 * WINDOW_CHUNKS : WINDOW_CHUNKS;
            sender = new ChunkSender(reader, new CreditWindow(window, receivers), chunk -> {
                TreeChunk message = new TreeChunk(id.other(), chunk);
                if (broadcasts) {
                    messenger.broadcast(tagOf(TreeChunk.class), Lane.BULK, RecordCodec.encode(message));
                } else {
                    tell(receivers[0], message);
                }
            });
            sender.start();
        }

        @Override
        void credited(int peer, long written) {
            if (sender == null) {
                start();
            } else {
                sender.acknowledged(peer, written);
            }
        }

        @Override
        void left(int peer, Optional<String> failure) {
            if (!broadcasts) {
                finish(failure);
            } else if (peers.isEmpty()) {
                finish(Optional.empty());
            } else if (sender != null) {
                sender.remove(peer);
            }
        }

        @Override
        boolean broadcasts() {
            return broadcasts;
        }

        @Override
        void closeFiles() {
            reader.close();
        }
    }

    private final class ReceivingEnd extends TransferEnd {
        private final int from;
        private final TreeWriter writer;
        private final ChunkReceiver receiver;

        ReceivingEnd(String name, int from, TreeTarget target, Runnable done, Consumer<String> failed) {
            super(new EndId(name, false), Set.of(from), done, failed);
            this.from = from;
            this.writer = new TreeWriter(tasks, new FileTasks(node), target, this::fail);
            this.receiver = new ChunkReceiver(
                    writer,
                    new CreditWindow.Acknowledger(WINDOW_CHUNKS, this::credit),
                    () -> finish(Optional.empty()),
                    this::fail);
        }

        private void credit(long written) {
            tell(from, new TreeCredit(id.other(), written));
        }

        @Override
        void start() {
            credit(0);
        }

        @Override
        void received(ChunkSender.Chunk chunk) {
            receiver.received(chunk);
        }

        @Override
        void closeFiles() {
            writer.close();
        }
    }
}
