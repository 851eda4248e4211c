package dev.muster.server.node;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.files.FileTasks;
import dev.muster.files.disk.Disk;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies restart files away from a program that may write them again at any time. The methods block. */
final class RestartFileCopies {
    private RestartFileCopies() {}

    /**
     * Returns the size and time of the files, having checked that they have stayed the same and that none is open.
     *
     * @param here by name, those that were written on this machine
     * @param all where any file of the set could lie
     * @param own the names of those to copy
     */
    static Map<String, String> copy(
            Map<String, Path> here, List<Path> all, List<String> own, @Nullable Path to, FileTasks tasks)
            throws IOException {
        Map<String, String> before = stamps(here);
        requireNoWriter(all);
        if (to != null) {
            // A round that lapsed has left its copies.
            Disk.remove(to);
            Disk.createFolder(to);
            for (String name : own) {
                tasks.checkCancelled();
                Path source = here.get(name);
                if (source == null) {
                    throw new IOException("'" + name + "' is gone");
                }
                Files.copy(source, makeParents(to, Path.of(name)), NOFOLLOW_LINKS);
            }
        }
        Map<String, String> after = stamps(here);
        for (String name : own) {
            if (!Objects.equals(before.get(name), after.get(name))) {
                throw new IOException("'" + name + "' changed while it was copied");
            }
        }
        return after;
    }

    private static Map<String, String> stamps(Map<String, Path> files) throws IOException {
        Map<String, String> stamps = new HashMap<>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            // Opening a file has NFS ask its server, and not answer from a cache.
            try (InputStream _ = Disk.read(file.getValue())) {
                BasicFileAttributes found = Disk.attributes(file.getValue());
                stamps.put(file.getKey(), found.size() + " " + found.lastModifiedTime());
            }
        }
        return stamps;
    }

    /** Several processes may write one file, and a write that is under way has caused no event yet. */
    private static void requireNoWriter(List<Path> files) throws IOException {
        Set<Path> wanted = new HashSet<>();
        files.forEach(file -> wanted.add(real(file)));
        for (String pid : list("/proc")) {
            for (String descriptor : Character.isDigit(pid.charAt(0)) ? list("/proc/" + pid + "/fd") : new String[0]) {
                Path file = writtenThrough(Path.of("/proc", pid, "fd", descriptor), wanted);
                if (file != null) {
                    throw new IOException("process " + pid + " still has " + file + " open for writing");
                }
            }
        }
    }

    private static @Nullable Path writtenThrough(Path link, Set<Path> wanted) {
        try {
            Path file = Files.readSymbolicLink(link);
            // The link's own mode is that in which the file was opened.
            return wanted.contains(file)
                            && Files.getPosixFilePermissions(link, NOFOLLOW_LINKS)
                                    .contains(PosixFilePermission.OWNER_WRITE)
                    ? file
                    : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static String[] list(String folder) {
        return Objects.requireNonNullElse(new File(folder).list(), new String[0]);
    }

    private static Path makeParents(Path root, Path name) throws IOException {
        Path path = root;
        for (Path step : name) {
            if (!path.equals(root) && !Files.isDirectory(path)) {
                Disk.createFolder(path);
            }
            path = path.resolve(step);
        }
        return path;
    }

    /** Moves the files of all folders into the first, and returns that. */
    static Path merge(List<Path> folders) throws IOException {
        for (Path folder : folders.subList(1, folders.size())) {
            moveInto(folder, folders.getFirst());
        }
        return folders.getFirst();
    }

    private static void moveInto(Path from, Path to) throws IOException {
        for (Path entry : Disk.entries(from)) {
            Path target = to.resolve(requireNonNull(entry.getFileName()));
            if (Files.isDirectory(target)) {
                moveInto(entry, target);
            } else {
                Files.move(entry, target);
            }
        }
    }

    /** Returns the path without links, or as it is if nothing is there. */
    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path;
        }
    }

    /** Whether it is a link, a pipe or the like, which no snapshot holds. */
    static boolean isSpecial(Path path) {
        return Files.exists(path, NOFOLLOW_LINKS) && !Files.isRegularFile(path, NOFOLLOW_LINKS);
    }

    static boolean hasOtherName(Path file) {
        try {
            return (Integer) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1;
        } catch (IOException e) {
            return false;
        }
    }
}
