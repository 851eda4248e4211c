package dev.muster.services;

import dev.muster.core.Loop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Runs tasks that may block, one after the other and away from the loop, and answers on the loop in the same order. */
public final class Worker {
    /** A task without a result. */
    @FunctionalInterface
    public interface Task {
        void run() throws Exception;
    }

    /** Where a node runs its workers' tasks. */
    @ProviderType
    public interface Threads {
        /** Runs the task without waiting for any other. */
        void execute(Runnable task);

        /** Like {@link #execute}. The result interrupts the task, or keeps it from starting, where threads are real. */
        default Runnable executeInterruptibly(Runnable task) {
            execute(task);
            return () -> {};
        }

        /** Runs the task on one of a few threads, after those that wait for them. */
        default void executeOnFew(Runnable task) {
            execute(task);
        }
    }

    private final Loop loop;
    private final Threads threads;
    private final boolean onFew;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean running;

    Worker(Loop loop, Threads threads, boolean onFew) {
        this.onFew = onFew;
        this.loop = loop;
        this.threads = threads;
    }

    /** Queues the task. Later {@code done} gets its result, or {@code failed} what it threw. Any thread may call. */
    public <T> void call(Callable<T> task, Consumer<T> done, Consumer<Exception> failed) {
        enqueue(() -> {
            try {
                T result = task.call();
                loop.post(() -> done.accept(result));
            } catch (Exception e) {
                loop.post(() -> failed.accept(e));
            } catch (Error e) {
                // On the loop it ends the job, which would otherwise wait for ever.
                loop.post(() -> {
                    throw e;
                });
            }
        });
    }

    /** Like {@link #call}, for a task without a result. */
    public void run(Task task, Runnable done, Consumer<Exception> failed) {
        Callable<Task> returning = () -> {
            task.run();
            return task;
        };
        call(returning, _ -> done.run(), failed);
    }

    private synchronized void enqueue(Runnable task) {
        waiting.add(task);
        if (!running) {
            running = true;
            if (onFew) {
                threads.executeOnFew(this::step);
            } else {
                threads.execute(this::work);
            }
        }
    }

    private void work() {
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    /** Gives the thread back after each task, so that a long stream holds up no other worker. */
    private void step() {
        Runnable task = next();
        if (task != null) {
            task.run();
            threads.executeOnFew(this::step);
        }
    }

    private synchronized @Nullable Runnable next() {
        running = !waiting.isEmpty();
        return waiting.poll();
    }
}
