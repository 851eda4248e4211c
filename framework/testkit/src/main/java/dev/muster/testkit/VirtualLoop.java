package dev.muster.testkit;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A loop in virtual time, run by the test's own thread. Tasks that are due at one time run in the order given. */
public final class VirtualLoop implements Loop {
    private record Task(long dueNs, long order, Runnable action) {}

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::dueNs).thenComparingLong(Task::order));
    private long nowNs;
    private long nextOrder;

    @Override
    public void post(Runnable task) {
        after(Duration.ZERO, task);
    }

    @Override
    public Timer after(Duration delay, Runnable action) {
        Task task = new Task(nowNs + delay.toNanos(), nextOrder++, action);
        tasks.add(task);
        return () -> tasks.remove(task);
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    /** Runs all that falls due in the span. */
    public void advance(Duration span) {
        long endNs = nowNs + span.toNanos();
        for (Task next = tasks.peek(); next != null && next.dueNs <= endNs; next = tasks.peek()) {
            nowNs = tasks.remove().dueNs;
            next.action.run();
        }
        nowNs = endNs;
    }

    /** Runs all that is due now. */
    public void settle() {
        advance(Duration.ZERO);
    }
}
