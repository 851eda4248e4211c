package dev.muster.snapshots;

import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FileOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Has the disk start on a file while that is still being read or written. */
final class EarlySync {
    static final ExecutorService THREAD = new ThreadPoolExecutor(
            0,
            1,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("file-flush").daemon().factory());

    private EarlySync() {}

    /** Syncs a finished file, if that is large enough to be worth another thread. */
    static Future<?> start(Path file, long bytes) {
        return bytes < FileOutput.FLUSH_BYTES
                ? CompletableFuture.completedFuture(true)
                : THREAD.submit(() -> {
                    Disk.sync(file);
                    return true;
                });
    }

    /** The kernel reports a failed write to one sync only, so the failure of an early sync must be passed on. */
    static void await(Future<?> sync) throws IOException {
        try {
            sync.get();
        } catch (ExecutionException | InterruptedException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
    }
}
