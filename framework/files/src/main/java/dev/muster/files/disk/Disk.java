package dev.muster.files.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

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
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Blocking operations on files. What they make is private whatever the umask, and they read through no link. */
public final class Disk {
    public static final int OWNER_ALL = 0700;
    public static final int OWNER_READ_WRITE = 0600;

    static final FileAttribute<?> PRIVATE_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private static final FileAttribute<?> PRIVATE_FOLDER =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private Disk() {}

    /** Makes no parent, so that a daemon that has outlived its head cannot bring a swept workspace back. */
    public static void createFolder(Path folder) throws IOException {
        createFolder(folder, OWNER_ALL);
    }

    public static void createFolder(Path folder, int mode) throws IOException {
        setMode(Files.createDirectory(folder, PRIVATE_FOLDER), mode);
    }

    public static void setMode(Path path, int mode) throws IOException {
        Files.setAttribute(path, "unix:mode", mode);
    }

    public static BasicFileAttributes attributes(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    }

    public static void requireFolder(Path folder) throws IOException {
        if (!attributes(folder).isDirectory()) {
            throw new IOException(folder + " is not a plain folder");
        }
    }

    /** Checks the type first, since opening a named pipe would block. */
    public static InputStream read(Path file) throws IOException {
        if (!attributes(file).isRegularFile()) {
            throw new IOException(file + " is not a plain file");
        }
        return Files.newInputStream(file, NOFOLLOW_LINKS);
    }

    public static InputStream read(Path file, long size) throws IOException {
        requireSize(file, size);
        return read(file);
    }

    public static void requireSize(Path file, long size) throws IOException {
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
                setMode(path, OWNER_ALL);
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
