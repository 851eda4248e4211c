package dev.muster.snapshots;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.Refusal;
import dev.muster.sstore.SavedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The kernel's lock on a snapshot folder, which goes with the process that holds it. */
final class FolderLock implements Closeable {
    private static final String FILE = "muster.lock";

    /** Closing any descriptor of the file would drop this process's lock, so none may be opened twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel channel;

    private FolderLock(Path folder, FileChannel channel) {
        this.folder = folder;
        this.channel = channel;
    }

    /** Takes the lock on a folder, given by its real path, or refuses. */
    static FolderLock take(Path folder) throws IOException {
        if (!HELD.add(folder)) {
            throw inUse(folder);
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(
                    folder.resolve(FILE),
                    Set.of(
                            StandardOpenOption.CREATE,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            NOFOLLOW_LINKS),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            if (channel.tryLock() == null) {
                throw inUse(folder);
            }
            Disk.makePrivate(folder.resolve(FILE), SavedFile.Kind.FILE);
            return new FolderLock(folder, channel);
        } catch (IOException | Refusal e) {
            if (channel != null) {
                channel.close();
            }
            HELD.remove(folder);
            throw e;
        }
    }

    private static Refusal inUse(Path folder) {
        return new Refusal(
                "another job is using the snapshot folder " + folder,
                "Wait until it has ended, or give this job a folder of its own.");
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            HELD.remove(folder);
        }
    }
}
