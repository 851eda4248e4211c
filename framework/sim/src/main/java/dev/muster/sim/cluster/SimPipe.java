package dev.muster.sim.cluster;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Both ends of a pipe on one host. It holds its bytes by reference. */
public final class SimPipe implements Conduit {
    /** What it takes before its writer has to wait, and the most that one read gives. */
    public static final int CAPACITY = 256 << 10;

    private record Waiter(long position, Runnable callback) {}

    private final Loop loop;
    private final boolean readByDaemon;

    // Both are made at their first use, since a million ranks that write nothing have two pipes each.
    private @Nullable Deque<Bytes> queue;
    private @Nullable Deque<Waiter> waiters;

    private @Nullable Runnable reader;
    private long written;
    private long taken;
    private boolean ended;
    private boolean endSeen;
    private boolean posted;

    private SimPipe(Loop loop, boolean readByDaemon) {
        this.loop = loop;
        this.readByDaemon = readByDaemon;
    }

    public static SimPipe toDaemon(Loop loop) {
        return new SimPipe(loop, true);
    }

    public static SimPipe toRank(Loop loop) {
        return new SimPipe(loop, false);
    }

    public long unread() {
        return written - taken;
    }

    @Override
    public void onReadable(@Nullable Runnable newReader) {
        reader = newReader;
        endSeen = false;
        wake();
    }

    @Override
    public @Nullable Bytes read() {
        if (queue == null || queue.isEmpty()) {
            endSeen = ended;
            return ended ? null : Bytes.EMPTY;
        }
        Bytes data = queue.remove();
        if (data.length() > CAPACITY) {
            queue.addFirst(data.slice(CAPACITY));
            data = data.slice(0, CAPACITY);
        }
        taken += data.length();
        wake();
        return data;
    }

    @Override
    public void write(Bytes data) {
        if (!ended && !data.isEmpty()) {
            if (queue == null) {
                queue = new ArrayDeque<>();
            }
            queue.add(data);
            written += data.length();
            wake();
        }
    }

    @Override
    public void whenWritten(Runnable callback) {
        if (waiters == null) {
            waiters = new ArrayDeque<>();
        }
        waiters.add(new Waiter(written, callback));
        wake();
    }

    @Override
    public void closeOutput() {
        ended = true;
        wake();
    }

    /** A rank that reads the other end gets an end of file. */
    @Override
    public void close() {
        queue = null;
        waiters = null;
        reader = readByDaemon ? null : reader;
        closeOutput();
    }

    private boolean isReadable() {
        return reader != null && ((queue != null && !queue.isEmpty()) || (ended && !endSeen));
    }

    private boolean isWaiterDue() {
        return waiters != null && !waiters.isEmpty() && waiters.element().position <= taken + CAPACITY;
    }

    private void wake() {
        if (!posted && (isReadable() || isWaiterDue())) {
            posted = true;
            loop.post(() -> {
                posted = false;
                if (isWaiterDue()) {
                    requireNonNull(waiters).remove().callback.run();
                } else if (isReadable()) {
                    requireNonNull(reader).run();
                }
                wake();
            });
        }
    }
}
