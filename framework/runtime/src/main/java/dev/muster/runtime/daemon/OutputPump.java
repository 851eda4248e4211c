package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.odls.RankStreams;
import dev.muster.routed.shared.Router;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.NodeOutputEnded;
import dev.muster.runtime.protocol.LaunchMessages.OutputCredit;
import dev.muster.runtime.protocol.LaunchMessages.OutputData;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a node's ranks' output and sends it to the head in whole lines, as fast as the head gives credit. */
final class OutputPump {
    static final int MAX_LINE_BYTES = 1 << 20;

    /** More than a pipe holds. Beyond it, the writer is a detached process, for which the job does not wait. */
    private static final int MAX_BYTES_AFTER_FINISH = 2 << 20;

    /** A writer that was blocked has left more than this in its pipe or terminal. */
    private static final int BLOCKED_BYTES = 1024;

    /** What a rank has written to both its streams, and whether one of them waits for credit. */
    record Written(long openedNs, long bytes, long lastNs, boolean blocked) {
        Written plus(Written other) {
            return new Written(openedNs, bytes + other.bytes, Math.max(lastNs, other.lastNs), blocked || other.blocked);
        }
    }

    private final Loop loop;
    private final TypedMessenger channel;
    private final Duration lineWait;
    private final List<RankStream> all = new ArrayList<>();
    private final Set<RankStream> open = new LinkedHashSet<>();
    private final Deque<RankStream> stalled = new ArrayDeque<>();
    private final Map<Integer, Integer> openOfRank = new HashMap<>();
    private final Map<Integer, Runnable> afterOutput = new HashMap<>();
    private final Map<Integer, ErrorTail> tails = new HashMap<>();
    private final CreditWindow window;
    private @Nullable Runnable onRead;
    private boolean finishing;

    OutputPump(Loop loop, TypedMessenger channel, int windowBytes, Duration lineWait) {
        this.lineWait = lineWait;
        this.loop = loop;
        this.channel = channel;
        window = new CreditWindow(windowBytes, Router.HEAD);
        channel.listen(OutputCredit.class, (head, credit) -> {
            window.acknowledged(head, credit.written());
            while (window.isOpen() && !stalled.isEmpty()) {
                stalled.remove().resume();
            }
        });
    }

    /** Takes what is to run whenever a rank has written bytes, be they only part of a line. */
    void onRead(Runnable listener) {
        onRead = listener;
    }

    void add(int rank, RankStreams streams) {
        new RankStream(rank, false, streams.errors() == null, streams.output());
        if (streams.errors() != null) {
            new RankStream(rank, true, true, streams.errors());
        }
    }

    /** A rank's terminal has prompts and echo, which do not wait for the end of their line. */
    void addTerminal(int rank, Conduit terminal) {
        new RankStream(rank, true, false, terminal).sendsAtOnce = true;
    }

    /** Sends lines as a rank's standard output, unless its streams have ended or there is no credit. */
    boolean insert(int rank, Bytes lines) {
        if (!openOfRank.containsKey(rank) || !window.isOpen()) {
            return false;
        }
        OutputData message = new OutputData(rank, false, lines);
        channel.sendToHead(message);
        window.sent(message.cost());
        return true;
    }

    Map<Integer, Written> written() {
        Map<Integer, Written> byRank = new HashMap<>();
        for (RankStream stream : all) {
            byRank.merge(
                    stream.rank,
                    new Written(stream.openedNs, stream.bytesRead, stream.lastReadNs, stream.isStalled),
                    Written::plus);
        }
        return byRank;
    }

    /** Calls back when all of the rank's output has been sent. */
    void afterOutputOf(int rank, Runnable callback) {
        if (openOfRank.containsKey(rank)) {
            afterOutput.put(rank, callback);
        } else {
            callback.run();
        }
    }

    /** Returns the end of the rank's standard error, or of its one stream, and forgets it. */
    Bytes takeErrorTail(int rank) {
        ErrorTail tail = tails.remove(rank);
        return tail == null ? Bytes.EMPTY : tail.bytes();
    }

    private void closed(RankStream stream) {
        open.remove(stream);
        if (openOfRank.merge(stream.rank, -1, Integer::sum) == 0) {
            openOfRank.remove(stream.rank);
            Optional.ofNullable(afterOutput.remove(stream.rank)).ifPresent(Runnable::run);
        }
        reportIfEnded();
    }

    /** Sends what a failed rank's pipes still hold, and waits for no process that keeps them open. */
    void drain(int rank) {
        List.copyOf(open).stream().filter(stream -> stream.rank == rank).forEach(RankStream::drain);
    }

    /** Sends what the pipes still hold, and then tells the head that this was all. */
    void finish() {
        for (RankStream stream : List.copyOf(open)) {
            stream.drain();
        }
        finishing = true;
        reportIfEnded();
    }

    private void reportIfEnded() {
        if (finishing && open.isEmpty()) {
            channel.sendToHead(new NodeOutputEnded());
        }
    }

    private final class RankStream {
        private final int rank;
        private final boolean errors;
        private final boolean keepsTail;
        private final Conduit pipe;
        private final List<Bytes> line = new ArrayList<>();
        private int lineBytes;
        private Loop.@Nullable Timer lineTimer;
        /** Set once a stall has reset the line's age. Later stalls do not, or a busy neighbour could hold it back for ever. */
        private boolean agesThroughStalls;

        private boolean sendsAtOnce;
        private boolean overdue;
        private boolean isStalled;
        private boolean draining;
        private long drainedBytes;
        private final long openedNs = loop.nowNs();
        private long bytesRead;
        private long lastReadNs = openedNs;

        RankStream(int rank, boolean errors, boolean keepsTail, Conduit pipe) {
            this.rank = rank;
            this.errors = errors;
            this.keepsTail = keepsTail;
            this.pipe = pipe;
            all.add(this);
            open.add(this);
            openOfRank.merge(rank, 1, Integer::sum);
            pipe.onReadable(this::readOnce);
        }

        void drain() {
            draining = true;
            while (!isStalled && readOnce()) {
                // Until it closes or stalls.
            }
        }

        /** The line's age starts again: its writer may have been blocked in the middle of it. */
        void resume() {
            isStalled = false;
            pipe.onReadable(this::readOnce);
            startLineTimer();
            agesThroughStalls = lineBytes > 0;
            if (draining) {
                drain();
            } else {
                readOnce();
                if (overdue) {
                    lineIsOld();
                }
            }
        }

        /** Returns whether it got any bytes. */
        private boolean readOnce() {
            if (!window.isOpen()) {
                isStalled = true;
                stalled.add(this);
                pipe.onReadable(null);
                if (!agesThroughStalls) {
                    stopLineTimer();
                }
                return false;
            }
            Bytes data = drainedBytes > MAX_BYTES_AFTER_FINISH ? null : pipe.read();
            if (data == null || (draining && data.isEmpty())) {
                sendLine();
                pipe.close();
                closed(this);
                return false;
            }
            if (onRead != null && !data.isEmpty()) {
                onRead.run();
            }
            if (!data.isEmpty()) {
                bytesRead += data.length();
                lastReadNs = loop.nowNs();
            }
            drainedBytes += draining ? data.length() : 0;
            if (agesThroughStalls && data.length() >= BLOCKED_BYTES) {
                stopLineTimer();
            }
            int wholeLines = sendsAtOnce ? data.length() : data.lastIndexOf('\n') + 1;
            if (wholeLines > 0) {
                append(data.slice(0, wholeLines));
                sendLine();
            }
            // A slice would keep the whole read alive until the line ends, for the collector to copy.
            append(wholeLines > 0 ? Bytes.wrap(data.slice(wholeLines).toArray()) : data);
            if (lineBytes >= MAX_LINE_BYTES) {
                sendLine();
            }
            startLineTimer();
            return !data.isEmpty();
        }

        private void append(Bytes data) {
            if (!data.isEmpty()) {
                line.add(data);
                lineBytes += data.length();
            }
        }

        private void startLineTimer() {
            if (lineTimer == null && lineBytes > 0) {
                lineTimer = loop.after(lineWait, this::lineIsOld);
            }
        }

        private void stopLineTimer() {
            agesThroughStalls = false;
            overdue = false;
            if (lineTimer != null) {
                lineTimer.cancel();
                lineTimer = null;
            }
        }

        /** The timer changes when the line is sent, or its age starts again. */
        @SuppressWarnings("ReferenceEquality")
        private void lineIsOld() {
            Loop.Timer due = lineTimer;
            overdue = true;
            while (lineTimer == due && !isStalled) {
                if (!readOnce() && lineTimer == due && !isStalled) {
                    sendLine();
                }
            }
        }

        private void sendLine() {
            stopLineTimer();
            if (lineBytes > 0) {
                // Heavy output is the rest of a line and then many, which need no copy. Many small pieces would waste
                // memory.
                Bytes lines = line.size() <= 2 ? Bytes.chain(line) : Bytes.join(line);
                OutputData message = new OutputData(rank, errors, lines);
                channel.sendToHead(message);
                window.sent(message.cost());
                if (keepsTail) {
                    tails.computeIfAbsent(rank, _ -> new ErrorTail()).add(lines);
                }
                line.clear();
                lineBytes = 0;
            }
        }
    }
}
