package dev.muster.snapshots;

import dev.muster.core.Loop;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** File work that is done in order, on a few threads that the whole process shares, and answered on the loop. */
public final class Errands {
    /** Work that may block. */
    @FunctionalInterface
    public interface Task<T> {
        T run() throws IOException;
    }

    private static final Executor THREADS = Executors.newFixedThreadPool(
            4, Thread.ofPlatform().name("snapshot-files-", 0).daemon().factory());

    private final Loop loop;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean running;
    private volatile boolean cancelled;

    public Errands(Loop loop) {
        this.loop = loop;
    }

    /** Does the task, unless cancelled. {@code failed} gets the reason in words. */
    public <T> void run(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        always(() -> {
            try {
                checkCancelled();
                T result = task.run();
                answer(() -> done.accept(result));
            } catch (IOException e) {
                answer(() -> failed.accept(Disk.describe(e)));
            }
        });
    }

    /** Does the task even if cancelled, as cleaning up needs. */
    public synchronized void always(Runnable task) {
        waiting.add(task);
        if (!running) {
            running = true;
            THREADS.execute(this::step);
        }
    }

    /** On the loop: no answer comes after this. */
    public void cancel() {
        cancelled = true;
    }

    void checkCancelled() throws IOException {
        if (cancelled) {
            throw new InterruptedIOException("cancelled");
        }
    }

    /** Runs the answer on the loop, unless cancelled by then. */
    public void answer(Runnable answer) {
        loop.post(() -> {
            if (!cancelled) {
                answer.run();
            }
        });
    }

    private void step() {
        Runnable task;
        synchronized (this) {
            task = waiting.remove();
        }
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            // On the loop it ends the run, which would otherwise wait for ever.
            loop.post(() -> {
                throw e;
            });
        }
        synchronized (this) {
            running = !waiting.isEmpty();
            if (running) {
                THREADS.execute(this::step);
            }
        }
    }
}
