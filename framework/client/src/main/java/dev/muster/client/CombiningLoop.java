package dev.muster.client;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A loop without a thread of its own: whoever posts runs the queue, unless another thread is doing so. A send is thus
 * written by its caller and a read served by the poller, which saves two hand-offs a message.
 */
final class CombiningLoop implements Loop {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("muster-timers").daemon().factory(), new ThreadPoolExecutor.DiscardPolicy());
    private volatile Consumer<Throwable> onFault = _ -> {};

    CombiningLoop() {
        timers.setRemoveOnCancelPolicy(true);
    }

    /** What a task throws must not reach the thread that happens to run it. */
    void onFault(Consumer<Throwable> handler) {
        onFault = handler;
    }

    @Override
    public void post(Runnable task) {
        tasks.add(task);
        if (unfinished.getAndIncrement() > 0) {
            return;
        }
        do {
            try {
                tasks.remove().run();
            } catch (RuntimeException | Error e) {
                post(() -> onFault.accept(e));
            }
        } while (unfinished.decrementAndGet() > 0);
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();
        Runnable unlessCancelled = () -> {
            if (!cancelled.get()) {
                task.run();
            }
        };
        Future<?> due =
                timers.schedule(() -> post(unlessCancelled), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
        return () -> {
            cancelled.set(true);
            due.cancel(false);
        };
    }

    @Override
    public long nowNs() {
        return System.nanoTime();
    }

    void stopTimers() {
        timers.shutdownNow();
    }
}
