package dev.muster.server.preload;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Prunes the folder of copies, which many hosts may share. A copy in use shows that in two ways, since not every file system has
 * locks and a stopped daemon writes nothing: its file {@code used} is written to now and then, and is locked.
 */
final class CopyCache implements Runnable {
    private static final String USED = "used";
    private static final Duration BETWEEN_MARKS = Duration.ofMinutes(10);
    private static final Duration SURELY_UNUSED = Duration.ofHours(1);
    private static final Duration KEPT_FOR = Duration.ofDays(7);
    private static final int OTHERS_KEPT = 2;

    /** The user may have named a folder that holds other things too. */
    private static final String COPY = "[0-9][^/]*-[0-9a-f]{1,8}-[a-z0-9_]+-[0-9a-f]{1,16}";

    private final Path copy;

    private CopyCache(Path copy) {
        this.copy = copy;
    }

    /** Keeps the copy from being pruned for as long as this process lives. */
    static void hold(Path copy) {
        Thread holder = new Thread(new CopyCache(copy), "muster-copy");
        holder.setDaemon(true);
        holder.start();
    }

    @Override
    public void run() {
        try {
            // The login has just marked it, and the daemon's start needs the processor.
            Thread.sleep(2000);
            try (FileChannel used = FileChannel.open(copy.resolve(USED), READ, WRITE)) {
                lock(used, true);
                while (true) {
                    Thread.sleep(BETWEEN_MARKS);
                    mark(used);
                }
            }
        } catch (IOException | InterruptedException e) {
            // Where nothing can be written, nothing can be pruned.
        }
    }

    private static void mark(FileChannel used) {
        try {
            used.write(ByteBuffer.wrap(new byte[] {'\n'}), 0);
            used.force(true);
        } catch (IOException e) {
            // The file system may be back by the next time.
        }
    }

    /** Returns false if another process is in the way. */
    private static boolean lock(FileChannel used, boolean shared) {
        try {
            return used.tryLock(0, Long.MAX_VALUE, shared) != null;
        } catch (OverlappingFileLockException e) {
            return false;
        } catch (IOException e) {
            // This file system has no locks.
            return true;
        }
    }

    static void markUsed(Path copy) throws IOException {
        Files.writeString(copy.resolve(USED), "\n");
    }

    /**
     * Removes the copies that have not been used for a week, all but the two that were used last, and what broken transfers have left.
     *
     * @param fresh has just been marked, so it has the file server's time, which may not be this host's
     * @param wanted is left alone
     */
    static void prune(Path fresh, Path wanted, Runnable progress) {
        long nowMs = lastUsedMs(fresh.toFile());
        List<File> others = new ArrayList<>();
        for (File entry :
                Objects.requireNonNullElse(fresh.toFile().getParentFile().listFiles(), new File[0])) {
            if (entry.getName().matches(COPY + "\\.(part-.*|lock|old-.*)")) {
                if (nowMs - entry.lastModified() > Duration.ofDays(1).toMillis()) {
                    delete(entry.toPath());
                }
            } else if (entry.getName().matches(COPY) && !entry.toPath().equals(wanted)) {
                others.add(entry);
            }
        }
        others.sort(Comparator.comparingLong(CopyCache::lastUsedMs).reversed());
        for (int i = 0; i < others.size(); i++) {
            if (nowMs - lastUsedMs(others.get(i)) > (i < OTHERS_KEPT ? KEPT_FOR : SURELY_UNUSED).toMillis()) {
                removeUnlessLocked(others.get(i).toPath());
                progress.run();
            }
        }
    }

    private static long lastUsedMs(File copy) {
        File used = new File(copy, USED);
        return (used.exists() ? used : copy).lastModified();
    }

    private static void removeUnlessLocked(Path copy) {
        try {
            if (Files.exists(copy.resolve(USED))) {
                try (FileChannel used = FileChannel.open(copy.resolve(USED), WRITE)) {
                    if (!lock(used, false)) {
                        return;
                    }
                }
            }
            remove(copy);
        } catch (IOException e) {
            // Another host is pruning it, or the next one will.
        }
    }

    /** It loses its name first, so that no login finds half of it. */
    static void remove(Path copy) throws IOException {
        Path old = Path.of(copy + ".old-" + System.nanoTime());
        Files.move(copy, old, StandardCopyOption.ATOMIC_MOVE);
        delete(old);
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException | UncheckedIOException e) {
            // What is left goes with a later pruning.
        }
    }
}
