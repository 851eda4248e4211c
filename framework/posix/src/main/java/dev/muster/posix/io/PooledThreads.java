package dev.muster.posix.io;

import dev.muster.services.Worker;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One thread for each worker that is busy. Idle threads end, so a DVM keeps none for jobs that are over. */
public final class PooledThreads implements Worker.Threads {
    private static final int FEW = 4;

    private final Executor pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            5,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("muster-worker-", 0).daemon().factory());

    private @Nullable ThreadPoolExecutor few;

    @Override
    public synchronized void executeOnFew(Runnable task) {
        if (few == null) {
            few = new ThreadPoolExecutor(
                    FEW,
                    FEW,
                    5,
                    TimeUnit.SECONDS,
                    new LinkedBlockingQueue<>(),
                    Thread.ofPlatform().name("file-tasks-", 0).daemon().factory());
            few.allowCoreThreadTimeOut(true);
        }
        few.execute(task);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    @Override
    public Runnable executeInterruptibly(Runnable task) {
        FutureTask<Boolean> future = new FutureTask<>(task, true);
        pool.execute(future);
        return () -> future.cancel(true);
    }
}
