package dev.muster.snapshots;

import dev.muster.files.disk.Disk;
import dev.muster.files.disk.FileOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has the disk start on a finished file while that is still being read, if it is large enough to be worth another thread. */
final class EarlySync {
    private final Path file;
    private @Nullable IOException failure;
    private boolean over;

    EarlySync(Consumer<Runnable> background, Path file, long bytes) {
        this.file = file;
        if (bytes >= FileOutput.FLUSH_BYTES) {
            background.accept(this::sync);
        }
    }

    private synchronized void sync() {
        try {
            if (!over) {
                Disk.sync(file);
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    /** Waits for a sync that has begun. The kernel reports a failed write to one sync only, so its failure is passed on. */
    synchronized void finish() throws IOException {
        over = true;
        if (failure != null) {
            throw failure;
        }
    }
}
