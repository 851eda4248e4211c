package dev.muster.testkit;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A loop on the system's clock, run by the test's own thread, for components that have a thread of their own. */
public final class RealTimeLoop implements Loop {
    private static final Duration GIVE_UP = Duration.ofMinutes(1);
    private static final long LOOK_AGAIN_NS = 1_000_000;

    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private final VirtualLoop timers = new VirtualLoop();
    private long originNs = System.nanoTime();
    private volatile @Nullable Thread runner;

    public RealTimeLoop() {}

    @Override
    public void post(Runnable task) {
        posted.add(task);
        LockSupport.unpark(runner);
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        return timers.after(delay.plusNanos(nowNs() - timers.nowNs()), task);
    }

    @Override
    public long nowNs() {
        return System.nanoTime() - originNs;
    }

    /** Puts the clock forward, so that a test need not wait for a deadline. */
    public void skip(Duration span) {
        originNs -= span.toNanos();
    }

    /** Runs tasks until the condition holds, and fails the test if it never does. */
    public void runUntil(BooleanSupplier condition) {
        runner = Thread.currentThread();
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > GIVE_UP.toNanos()) {
                throw new AssertionError("what the test waits for did not happen");
            }
            timers.advance(Duration.ofNanos(nowNs() - timers.nowNs()));
            Runnable task = posted.poll();
            if (task == null) {
                LockSupport.parkNanos(LOOK_AGAIN_NS);
            } else {
                task.run();
            }
        }
    }
}
