package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.core.WireWriter;
import dev.muster.odls.RankStreams;
import dev.muster.oob.Lane;
import dev.muster.routed.shared.Router;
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

    /** Charged for each message on top of its bytes, so that credit bounds a flood of tiny ones too. */
    static final int MESSAGE_COST = 256;

    /** More than a pipe holds. Beyond it, the writer is a detached process, for which the job does not wait. */
    private static final int MAX_BYTES_AFTER_FINISH = 2 << 20;

    /** A writer that was blocked has left more than this in its pipe or terminal. */
    private static final int BLOCKED_BYTES = 1024;

    private final Loop loop;
    private final Channel channel;
    private final Duration lineWait;
    private final Set<RankStream> open = new LinkedHashSet<>();
    private final Deque<RankStream> stalled = new ArrayDeque<>();
    private final Map<Integer, Integer> openOfRank = new HashMap<>();
    private final Map<Integer, Runnable> afterOutput = new HashMap<>();
    private long credit;
    private boolean finishing;

    OutputPump(Loop loop, Channel channel, int window, Duration lineWait) {
        this.lineWait = lineWait;
        this.loop = loop;
        this.channel = channel;
        this.credit = window;
        channel.listen(Tags.OUTPUT_CREDIT, (head, message) -> {
            credit += message.number();
            while (credit > 0 && !stalled.isEmpty()) {
                stalled.remove().resume();
            }
        });
    }

    void add(int rank, RankStreams streams) {
        new RankStream(rank, false, streams.output());
        if (streams.errors() != null) {
            new RankStream(rank, true, streams.errors());
        }
    }

    /** Calls back when all of the rank's output has been sent. */
    void afterOutputOf(int rank, Runnable callback) {
        if (openOfRank.containsKey(rank)) {
            afterOutput.put(rank, callback);
        } else {
            callback.run();
        }
    }

    private void closed(RankStream stream) {
        open.remove(stream);
        if (openOfRank.merge(stream.rank, -1, Integer::sum) == 0) {
            openOfRank.remove(stream.rank);
            Optional.ofNullable(afterOutput.remove(stream.rank)).ifPresent(Runnable::run);
        }
        reportIfEnded();
    }

    /** Sends what the pipes still hold, and then word that this was all. */
    void finish() {
        for (RankStream stream : List.copyOf(open)) {
            stream.drain();
        }
        finishing = true;
        reportIfEnded();
    }

    private void reportIfEnded() {
        if (finishing && open.isEmpty()) {
            channel.send(Router.HEAD, Tags.OUTPUT_ENDED, Lane.BULK, Bytes.EMPTY);
        }
    }

    private final class RankStream {
        private final int rank;
        private final boolean errors;
        private final Conduit pipe;
        private final List<Bytes> line = new ArrayList<>();
        private int lineBytes;
        private Loop.@Nullable Timer lineTimer;
        /** Whether the line has had its time afresh once. If stalls held it again, a busy neighbour would do so for ever. */
        private boolean agesThroughStalls;

        private boolean overdue;
        private boolean isStalled;
        private boolean draining;
        private long drainedBytes;

        RankStream(int rank, boolean errors, Conduit pipe) {
            this.rank = rank;
            this.errors = errors;
            this.pipe = pipe;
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
            if (credit <= 0) {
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
            drainedBytes += draining ? data.length() : 0;
            if (agesThroughStalls && data.length() >= BLOCKED_BYTES) {
                stopLineTimer();
            }
            int wholeLines = data.lastIndexOf('\n') + 1;
            if (wholeLines > 0) {
                append(data.slice(0, wholeLines));
                sendLine();
            }
            append(data.slice(wholeLines));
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
                WireWriter message = new WireWriter().number(rank).flag(errors).rest(lines);
                channel.send(Router.HEAD, Tags.OUTPUT, Lane.BULK, message.toBytes());
                credit -= lineBytes + MESSAGE_COST;
                line.clear();
                lineBytes = 0;
            }
        }
    }
}
