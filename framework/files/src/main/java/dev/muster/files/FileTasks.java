package dev.muster.files;

import dev.muster.core.Loop;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** File work that is done in order, on a few threads that the whole process shares, and answered on the loop. */
public final class FileTasks {
    /** Work that may block. */
    @FunctionalInterface
    public interface Task<T> {
        T run() throws IOException;
    }

    /** Cleaning up, whose failure nobody could act on. */
    @FunctionalInterface
    public interface CleanUp {
        void run() throws IOException;
    }

    private static final Executor THREADS = threads("file-tasks-", 4);

    private final Loop loop;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean running;
    private boolean anyFailed;
    private volatile boolean cancelled;

    public FileTasks(Loop loop) {
        this.loop = loop;
    }

    /** The threads end when they are idle, so a DVM keeps none for jobs that are over. */
    static ExecutorService threads(String name, int count) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name(name, 0).daemon().factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Does the task, unless cancelled. {@code failed} gets the reason in words. */
    public <T> void run(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        enqueue(() -> attempt(task, done, failed));
    }

    /** Like {@link #run}, for a step of a stream. After a failure it is skipped, and gets no answer. */
    <T> void runUnlessFailed(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        enqueue(() -> {
            if (!anyFailed) {
                attempt(task, done, failed);
            }
        });
    }

    private <T> void attempt(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        try {
            checkCancelled();
            T result = task.run();
            answer(() -> done.accept(result));
        } catch (IOException e) {
            anyFailed = true;
            answer(() -> failed.accept(Disk.describe(e)));
        }
    }

    /** Does the task even if cancelled. */
    public void cleanUp(CleanUp task) {
        enqueue(() -> {
            try {
                task.run();
            } catch (IOException e) {
                // The work that used the file is already over.
            }
        });
    }

    private synchronized void enqueue(Runnable task) {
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

    public void checkCancelled() throws IOException {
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
