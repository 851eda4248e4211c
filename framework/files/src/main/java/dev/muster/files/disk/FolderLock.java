package dev.muster.files.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The kernel's lock on a folder, which ends with the process. The kernel also drops it when the process closes any
 * descriptor of the lock file, so nothing may open that file while {@link #isHeld} is true.
 */
public final class FolderLock implements Closeable {
    private static final String FILE = "muster.lock";
    private static final List<FolderLock> HELD = new CopyOnWriteArrayList<>();

    private final Path file;
    private final Object inode;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) throws IOException {
        this.file = file;
        this.inode = Disk.attributes(file).fileKey();
        this.channel = channel;
    }

    /** Locks a folder, given by its real path. Returns nothing if this process or another has locked it. */
    public static Optional<FolderLock> tryLock(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        synchronized (HELD) {
            if (HELD.stream().anyMatch(lock -> lock.file.equals(file)) || isHeld(file)) {
                return Optional.empty();
            }
            FileChannel channel =
                    FileChannel.open(file, Set.of(CREATE, READ, WRITE, NOFOLLOW_LINKS), Disk.PRIVATE_FILE);
            Optional<FolderLock> lock = Optional.empty();
            try {
                if (channel.tryLock() != null) {
                    Disk.setMode(file, Disk.OWNER_READ_WRITE);
                    lock = Optional.of(new FolderLock(file, channel));
                    HELD.add(lock.get());
                }
                return lock;
            } finally {
                if (lock.isEmpty()) {
                    channel.close();
                }
            }
        }
    }

    /** Compares inodes, since a folder that was moved or is mounted twice has other paths too. */
    public static boolean isHeld(Path file) throws IOException {
        try {
            Object inode = Disk.attributes(file).fileKey();
            return HELD.stream().anyMatch(lock -> lock.inode.equals(inode));
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(this);
            channel.close();
        }
    }
}
