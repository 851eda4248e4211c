package dev.muster.posix.io;

import dev.muster.core.Loop;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Platform;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The loop of a real daemon. It waits in epoll, so that pipes and sockets are served with no other thread. */
public final class EpollLoop implements Loop {
    public static final int READABLE = 1;
    public static final int WRITABLE = 4;

    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;
    private static final int MAX_EVENTS = 64;
    // struct epoll_event is packed on x86-64 alone.
    private static final int DATA_OFFSET = Platform.X86_64 ? 4 : 8;
    private static final int EVENT_BYTES = DATA_OFFSET + 8;

    private final int epoll = Libc.EPOLL_CREATE1.require(Descriptors.CLOEXEC);
    private final int wakeUp = Libc.EVENTFD.require(0, Descriptors.CLOEXEC | Descriptors.NONBLOCK);
    private final long eventsAddress = new Memory().allocate((MAX_EVENTS + 1L) * EVENT_BYTES);
    private final ByteBuffer events = Native.at(eventsAddress, MAX_EVENTS * EVENT_BYTES);
    private final long changeAddress = eventsAddress + events.capacity();
    private final ByteBuffer change = Native.at(changeAddress, EVENT_BYTES);
    private final NativeBuffer nativeBuffer = new NativeBuffer();
    private final Map<Integer, Runnable> watchers = new HashMap<>();
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private final TreeSet<Due> timers = new TreeSet<>();
    private final HeapKeeper heap = new HeapKeeper();
    private volatile boolean mayBeWaiting;
    private long nextTimerOrder;
    private boolean stopped;

    public EpollLoop() {
        watch(wakeUp, READABLE, () -> Libc.EVENTFD_READ.call(wakeUp, changeAddress));
    }

    /** Runs on the calling thread until {@link #stop}. An exception from a task ends it too. */
    public void run() {
        stopped = false;
        while (!stopped) {
            runPosted();
            if (!stopped) {
                // Descriptors go before timers, so that a deadline never beats an answer that has already come.
                serveDescriptors();
                runTimers();
                heap.collectIfGrown();
            }
        }
    }

    public void stop() {
        stopped = true;
    }

    /**
     * Calls the watcher while the descriptor is ready or broken, and now and then when it is not.
     *
     * @param interest {@link #READABLE}, {@link #WRITABLE} or both; 0 ends the watch, as is needed before closing
     */
    public void watch(int descriptor, int interest, Runnable watcher) {
        if (interest == 0) {
            unwatch(descriptor);
            return;
        }
        change.putInt(0, interest).putInt(DATA_OFFSET, descriptor);
        Libc.EPOLL_CTL.require(epoll, watchers.containsKey(descriptor) ? MODIFY : ADD, descriptor, changeAddress);
        watchers.put(descriptor, watcher);
    }

    public void unwatch(int descriptor) {
        if (watchers.remove(descriptor) != null) {
            Libc.EPOLL_CTL.require(epoll, DELETE, descriptor, 0);
        }
    }

    NativeBuffer nativeBuffer() {
        return nativeBuffer;
    }

    @Override
    public void post(Runnable task) {
        posted.add(task);
        if (mayBeWaiting) {
            mayBeWaiting = false;
            Libc.EVENTFD_WRITE.call(wakeUp, 1);
        }
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        Due due = new Due(nowNs() + delay.toNanos(), nextTimerOrder++, task);
        timers.add(due);
        return () -> timers.remove(due);
    }

    @Override
    public long nowNs() {
        return System.nanoTime();
    }

    /** Leaves tasks that are posted meanwhile to the next turn, so that they cannot starve the descriptors. */
    private void runPosted() {
        for (int left = posted.size(); left > 0 && !stopped; left--) {
            posted.remove().run();
        }
    }

    private void serveDescriptors() {
        mayBeWaiting = true;
        int ready = (int) Libc.EPOLL_WAIT.call(epoll, eventsAddress, MAX_EVENTS, waitMs());
        mayBeWaiting = false;
        for (int i = 0; i < ready && !stopped; i++) {
            Runnable watcher = watchers.get(events.getInt(i * EVENT_BYTES + DATA_OFFSET));
            if (watcher != null) {
                watcher.run();
            }
        }
    }

    private long waitMs() {
        if (!posted.isEmpty()) {
            return 0;
        }
        return timers.isEmpty() ? -1 : Math.clamp(Math.ceilDiv(timers.first().timeNs - nowNs(), 1_000_000), 0, 60_000);
    }

    private void runTimers() {
        long nowNs = nowNs();
        while (!stopped && !timers.isEmpty() && timers.first().timeNs <= nowNs) {
            timers.removeFirst().task.run();
        }
    }

    private record Due(long timeNs, long order, Runnable task) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return timeNs != other.timeNs ? Long.compare(timeNs, other.timeNs) : Long.compare(order, other.order);
        }
    }
}
