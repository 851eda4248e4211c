package dev.muster.posix;

import dev.muster.services.Worker;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One thread for each worker that is busy. Idle threads end, so a DVM keeps none for jobs that are over. */
public final class PooledThreads implements Worker.Threads {
    private final Executor pool = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            5,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform().name("muster-worker-", 0).daemon().factory());

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }
}
