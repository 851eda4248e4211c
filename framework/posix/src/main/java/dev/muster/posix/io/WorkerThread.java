package dev.muster.posix.io;

import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A thread for calls that may block, which it makes one after the other. It starts with the first. */
public final class WorkerThread {
    private static final Runnable RETIRE = WorkerThread::doNothing;

    private final String name;
    private final Loop loop;
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private boolean started;

    public WorkerThread(String name, Loop loop) {
        this.name = name;
        this.loop = loop;
    }

    /** An exception from the task is thrown again on the loop, where it ends the run instead of leaving it to hang. */
    public synchronized void submit(Runnable task) {
        if (!started) {
            Thread thread = new Thread(this::work, name);
            thread.setDaemon(true);
            thread.start();
            started = true;
        }
        tasks.add(task);
    }

    /** Lets the thread end once it has nothing to do. A later task starts another. */
    public synchronized void retire() {
        if (started) {
            tasks.add(RETIRE);
        }
    }

    private static void doNothing() {}

    private synchronized boolean mayEnd() {
        tasks.removeIf(RETIRE::equals);
        started = !tasks.isEmpty();
        retire();
        return !started;
    }

    private void work() {
        try {
            while (true) {
                Runnable task = tasks.take();
                if (task.equals(RETIRE) && mayEnd()) {
                    return;
                }
                task.run();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            loop.post(() -> {
                throw e instanceof Refusal refusal ? refusal : new IllegalStateException(name + " failed", e);
            });
        }
    }
}
