package dev.muster.sim;

import dev.muster.core.Loop;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Virtual time, and all that is due in it. */
final class Timeline {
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

    long nowNs() {
        return nowNs;
    }

    void post(Runnable action) {
        posted.add(action);
    }

    /** Tasks that are due at one time run in the order given. */
    Loop.Timer at(long dueNs, Runnable action) {
        Task task = new Task(dueNs, nextOrder++, action);
        later.add(task);
        return task;
    }

    Loop.Timer after(long delayNs, Runnable action) {
        return at(nowNs + delayNs, action);
    }

    /** Runs until nothing is due by the limit. */
    void run(long limitNs) {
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
