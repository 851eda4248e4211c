package dev.muster.posix.child;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.posix.process.ThisProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Private folders whose names tell which process owns them, so that a later run can remove those of a dead one. */
public final class ScratchFolders implements Scratch {
    public static final Path SHARED_MEMORY = Path.of("/dev/shm");

    /** A process id means something only on one host and in one namespace, whereas the folder may be shared. */
    private static final String PREFIX = "muster-"
            + Integer.toHexString((ThisProcess.hostName() + ThisProcess.link("/proc/self/ns/pid")).hashCode()) + "-";

    private final Guardian guardian;
    private final Path temporary;

    public ScratchFolders(Guardian guardian, Environment environment) {
        this.guardian = guardian;
        this.temporary = temporaryFolder(environment.text("TMPDIR").orElse(""));
    }

    /** Returns the wanted folder where it is usable on this node, else /tmp. */
    public static Path temporaryFolder(String wanted) {
        File folder = new File(wanted);
        boolean usable = !wanted.isEmpty() && wanted.indexOf('\n') < 0 && folder.isDirectory() && folder.canWrite();
        return usable ? folder.toPath().toAbsolutePath() : Path.of("/tmp");
    }

    /** Makes a folder that lasts as long as this process, in memory where it can. */
    public Path createInMemory() {
        Path folder = reserve(SHARED_MEMORY.toFile().canWrite() ? SHARED_MEMORY : temporary);
        create(folder);
        return folder;
    }

    private static void createPrivate(Path folder) {
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new Refusal(
                    "cannot make the folder " + e.getMessage(),
                    "Free some room in " + folder.getParent() + ", or set TMPDIR to a folder that you can write to.");
        }
    }

    /** Removes a file or a tree as far as it can, and follows no link. */
    public static void remove(File file) {
        if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
            if (file.isDirectory()) {
                // A rank may have made it under a umask that shuts out its owner.
                boolean _ = file.setReadable(true) && file.setWritable(true) && file.setExecutable(true);
            }
            for (File entry : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
                remove(entry);
            }
            file.delete();
        }
    }

    /** Removes this user's folders whose process died together with its guardian. */
    public void removeStale() {
        for (Path parent : List.of(temporary, SHARED_MEMORY)) {
            for (String name : Objects.requireNonNullElse(parent.toFile().list(), new String[0])) {
                int pidEnd = name.startsWith(PREFIX) ? name.indexOf('-', PREFIX.length()) : -1;
                if (pidEnd > 0
                        && !new File("/proc", name.substring(PREFIX.length(), pidEnd)).exists()
                        && isOwn(parent.resolve(name))) {
                    remove(parent.resolve(name).toFile());
                }
            }
        }
    }

    private static boolean isOwn(Path folder) {
        try {
            return Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                    .equals(ThisProcess.user());
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public Path temporaryFolder() {
        return temporary;
    }

    @Override
    public Path reserve(Path parent) {
        return parent.resolve(PREFIX + ThisProcess.id() + "-"
                + HexFormat.of().formatHex(ThisProcess.random(8).toArray()));
    }

    @Override
    public void create(Path reserved) {
        guardian.removeAtEnd(reserved);
        try {
            createPrivate(reserved);
        } catch (Refusal e) {
            guardian.forgetFile(reserved);
            throw e;
        }
    }

    /** Returns one whose files can be removed before this process ends. */
    public Part part() {
        return new Part();
    }

    /** Files that go together. Any thread may call. */
    public final class Part implements Scratch {
        private final Queue<Path> files = new ConcurrentLinkedQueue<>();

        private Part() {}

        @Override
        public Path temporaryFolder() {
            return temporary;
        }

        @Override
        public Path reserve(Path parent) {
            return ScratchFolders.this.reserve(parent);
        }

        @Override
        public void create(Path reserved) {
            ScratchFolders.this.create(reserved);
            files.add(reserved);
        }

        @Override
        public void removeAtEnd(Path file) {
            guardian.removeAtEnd(file);
            files.add(file);
        }

        @Override
        public Scratch ofProcess() {
            return ScratchFolders.this;
        }

        /** It blocks. */
        public void removeAll() {
            for (Path file = files.poll(); file != null; file = files.poll()) {
                remove(file.toFile());
                guardian.forgetFile(file);
            }
        }
    }

    @Override
    public void removeAtEnd(Path file) {
        guardian.removeAtEnd(file);
    }
}
