package dev.muster.sim.cluster;

import dev.muster.core.Loop;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Virtual time, and all that is due in it. */
public final class Timeline {
    public static final long MS = 1_000_000;
    public static final long NEVER = Long.MAX_VALUE / 2;

    private static final class Task implements Loop.Timer, Comparable<Task> {
        final long dueNs;
        final long order;

        @Nullable
        Runnable action;

        Task(long dueNs, long order, Runnable action) {
            this.dueNs = dueNs;
            this.order = order;
            this.action = action;
        }

        @Override
        public void cancel() {
            action = null;
        }

        @Override
        public int compareTo(Task other) {
            return dueNs != other.dueNs ? Long.compare(dueNs, other.dueNs) : Long.compare(order, other.order);
        }
    }

    private final Queue<Runnable> posted = new ArrayDeque<>();
    private final Queue<Task> later = new PriorityQueue<>();
    private long nowNs;
    private long nextOrder;

    public long nowNs() {
        return nowNs;
    }

    public void post(Runnable action) {
        posted.add(action);
    }

    /** Tasks that are due at one time run in the order given. */
    public Loop.Timer at(long dueNs, Runnable action) {
        Task task = new Task(dueNs, nextOrder++, action);
        later.add(task);
        return task;
    }

    public Loop.Timer after(long delayNs, Runnable action) {
        return at(nowNs + delayNs, action);
    }

    /** Runs until nothing is due by the limit. */
    public void run(long limitNs) {
        while (!posted.isEmpty() || (!later.isEmpty() && later.element().dueNs <= limitNs)) {
            Runnable action = posted.poll();
            if (action == null) {
                Task task = later.remove();
                nowNs = task.dueNs;
                action = task.action;
            }
            if (action != null) {
                action.run();
            }
        }
    }
}
