package dev.muster.snapshots;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.sstore.SavedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Steps on files that are private whatever the umask, and follow no link. All of them block. */
public final class Disk {
    static final int BUFFER_BYTES = 256 << 10;

    private static final Set<PosixFilePermission> PLAIN = PosixFilePermissions.fromString("rw-------");
    private static final Set<PosixFilePermission> FULL = PosixFilePermissions.fromString("rwx------");

    private Disk() {}

    /** Makes no parent, so that a daemon that has outlived its head cannot bring a swept workspace back. */
    public static void createFolder(Path folder) throws IOException {
        Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(FULL));
        makePrivate(folder, SavedFile.Kind.FOLDER);
    }

    static FileChannel createFile(Path file, SavedFile.Kind kind) throws IOException {
        FileChannel channel = FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PLAIN));
        try {
            makePrivate(file, kind);
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static void makePrivate(Path path, SavedFile.Kind kind) throws IOException {
        Files.setPosixFilePermissions(path, kind == SavedFile.Kind.FILE ? PLAIN : FULL);
    }

    static BasicFileAttributes attributes(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    }

    static void requireFolder(Path folder) throws IOException {
        if (!attributes(folder).isDirectory()) {
            throw new IOException(folder + " is not a plain folder");
        }
    }

    /** Looks before it opens, since opening a named pipe would wait for ever. */
    static InputStream read(Path file) throws IOException {
        if (!attributes(file).isRegularFile()) {
            throw new IOException(file + " is not a plain file");
        }
        return Files.newInputStream(file, NOFOLLOW_LINKS);
    }

    static InputStream read(Path file, long size) throws IOException {
        requireSize(file, size);
        return read(file);
    }

    static void requireSize(Path file, long size) throws IOException {
        BasicFileAttributes found = attributes(file);
        if (found.isRegularFile() && found.size() != size) {
            throw new IOException(file + " has " + found.size() + " bytes instead of " + size);
        }
    }

    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** Syncs the folders among the files, and their root. */
    static void syncFolders(Path root, List<SavedFile> files) throws IOException {
        for (SavedFile file : files) {
            if (file.kind() == SavedFile.Kind.FOLDER) {
                sync(Names.resolve(root, file));
            }
        }
        sync(root);
    }

    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    public static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Removes a file or a tree, and returns whether it is gone. What stays is left to a later sweep. */
    public static boolean remove(Path path) {
        try {
            if (attributes(path).isDirectory()) {
                makePrivate(path, SavedFile.Kind.FOLDER);
                entries(path).forEach(Disk::remove);
            }
            Files.delete(path);
            return true;
        } catch (IOException e) {
            return e instanceof NoSuchFileException;
        }
    }

    /** Some exceptions give the path alone, and leave the reason to their type. */
    public static String describe(IOException problem) {
        if (problem instanceof NoSuchFileException) {
            return problem.getMessage() + " is missing";
        }
        if (problem instanceof AccessDeniedException) {
            return problem.getMessage() + ": Permission denied";
        }
        if (problem instanceof FileAlreadyExistsException) {
            return problem.getMessage() + " is already there";
        }
        return Objects.requireNonNullElse(problem.getMessage(), problem.toString());
    }
}
