package dev.muster.server.node;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.files.FileTasks;
import dev.muster.posix.Errno;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.Inotify;
import dev.muster.runtime.restartfiles.FileChange;
import dev.muster.runtime.restartfiles.FilePattern;
import dev.muster.runtime.restartfiles.RestartFileAccess;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows one launch's restart files through inotify, in every folder that a pattern leads through. */
final class RestartFileWatch implements RestartFileAccess {
    /** Folders that another machine makes on a shared file system cause no event here. */
    private static final Duration LOOK_FOR_FOLDERS = Duration.ofSeconds(2);

    private static final int MASK = Inotify.CREATE
            | Inotify.MODIFY
            | Inotify.CLOSE_WRITE
            | Inotify.MOVED_TO
            | Inotify.MOVED_FROM
            | Inotify.DELETE
            | Inotify.EXCL_UNLINK;

    private record RootedPattern(Path base, FilePattern pattern) {
        boolean leadsThrough(Path folder) {
            return base.startsWith(folder) || (folder.startsWith(base) && pattern.leadsThrough(nameOf(folder)));
        }

        boolean namesFolderIn(Path folder) {
            return folder.startsWith(base) ? pattern.namesFolderIn(nameOf(folder)) : base.startsWith(folder);
        }

        boolean matches(Path file) {
            return file.startsWith(base) && !file.equals(base) && pattern.matches(nameOf(file));
        }

        String nameOf(Path path) {
            return base.relativize(path).toString();
        }
    }

    private final Node node;
    private final List<FilePattern> patterns;
    private final List<Path> excluded;
    private final BiConsumer<String, FileChange> listener;
    private final Inotify inotify;
    private final FileTasks tasks;
    private final List<RootedPattern> roots = new ArrayList<>();
    private final Map<Path, Integer> watches = new HashMap<>();
    /** Links can give one folder several paths. */
    private final Map<Integer, Set<Path>> folders = new HashMap<>();
    /** The files that have been written here, by name. */
    private final Map<String, Path> written = new HashMap<>();

    private final Set<String> open = new HashSet<>();
    private Loop.Timer nextLook = Loop.Timer.NONE;
    /** Why changes may go unseen. No file is copied from then on. */
    private @Nullable String blind;

    RestartFileWatch(
            Node node,
            EpollLoop loop,
            List<FilePattern> patterns,
            List<Path> excluded,
            BiConsumer<String, FileChange> listener) {
        this.node = node;
        this.patterns = patterns;
        this.excluded = excluded;
        this.listener = listener;
        inotify = new Inotify(loop, this::happened);
        tasks = new FileTasks(node);
    }

    @Override
    public void watch(Path workingFolder, Path home) {
        Path start = RestartFileCopies.real(Files.isDirectory(workingFolder) ? workingFolder : home);
        for (FilePattern pattern : patterns) {
            RootedPattern root = new RootedPattern(start.resolve(pattern.base()).normalize(), pattern);
            roots.add(root);
            Path top = root.base;
            while (!Files.isDirectory(top)) {
                top = Objects.requireNonNull(top.getParent());
            }
            if (isExcluded(top)) {
                throw new Refusal(
                        "the files '" + pattern + "' lie inside the snapshot folder",
                        "Give --snapshot-dir a folder of its own.");
            }
            enter(top, null);
        }
        if (blind != null) {
            throw new Refusal(blind, "Check the folder, and the sysctls fs.inotify.max_user_instances and _watches.");
        }
        lookLater();
    }

    private boolean isExcluded(Path folder) {
        Path real = RestartFileCopies.real(folder);
        return excluded.stream().anyMatch(real::startsWith);
    }

    /** Watches a folder and those below it. {@code found} is what to say of the files in it, or null for old ones. */
    private void enter(Path folder, @Nullable FileChange found) {
        if (!leadsThrough(folder) || isExcluded(folder)) {
            return;
        }
        try {
            int watch = inotify.add(folder, MASK);
            watches.put(folder, watch);
            folders.computeIfAbsent(watch, _ -> new HashSet<>()).add(folder);
        } catch (Errno e) {
            if (Files.isDirectory(folder) && Files.isReadable(folder)) {
                blind = "cannot watch " + folder + " on " + node.hostName() + ": " + e.getMessage();
            }
            return;
        }
        for (Path entry : entries(folder)) {
            if (leadsThrough(entry) && isFolder(entry, namesFolderIn(folder))) {
                enter(entry, found);
            } else if (found != null && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                report(entry, found);
            }
        }
    }

    private static List<Path> entries(Path folder) {
        List<Path> entries = new ArrayList<>();
        for (File entry : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            try {
                entries.add(entry.toPath());
            } catch (InvalidPathException e) {
                // A pattern is text, and such a name is none.
            }
        }
        return entries;
    }

    /** Only a link that a pattern names is followed, so that no walk is endless. */
    private static boolean isFolder(Path entry, boolean named) {
        return named ? Files.isDirectory(entry) : Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS);
    }

    private boolean leadsThrough(Path folder) {
        return roots.stream().anyMatch(root -> root.leadsThrough(folder));
    }

    private boolean namesFolderIn(Path folder) {
        return roots.stream().anyMatch(root -> root.namesFolderIn(folder));
    }

    private void lookLater() {
        nextLook.cancel();
        if (watches.keySet().stream().noneMatch(this::namesFolderIn)) {
            return;
        }
        nextLook = node.loop().after(LOOK_FOR_FOLDERS, () -> {
            List<Path> parents =
                    watches.keySet().stream().filter(this::namesFolderIn).toList();
            Set<Path> watched = Set.copyOf(watches.keySet());
            tasks.run(
                    () -> parents.stream()
                            .flatMap(parent -> entries(parent).stream())
                            .filter(entry ->
                                    !watched.contains(entry) && leadsThrough(entry) && Files.isDirectory(entry))
                            .toList(),
                    found -> {
                        catchUp();
                        found.stream()
                                .filter(folder -> !watches.containsKey(folder))
                                .forEach(folder -> enter(folder, FileChange.CLOSED));
                        lookLater();
                    },
                    _ -> lookLater());
        });
    }

    private void happened(int watch, int mask, String name) {
        if (watch == Inotify.QUEUE_OVERFLOWED) {
            // Any file may be half written now, and counts again when it is next finished.
            List.copyOf(written.values()).forEach(file -> report(file, FileChange.REMOVED));
            return;
        }
        for (Path folder : List.copyOf(folders.getOrDefault(watch, Set.of()))) {
            if ((mask & Inotify.IGNORED) != 0) {
                leave(folder, watch);
            } else if (!name.isEmpty() && name.indexOf('\uFFFD') < 0) {
                happened(folder, folder.resolve(name), mask);
            }
        }
    }

    private void happened(Path folder, Path entry, int mask) {
        if (!leadsThrough(entry)) {
            return;
        }
        boolean arrived = (mask & (Inotify.CREATE | Inotify.MOVED_TO)) != 0;
        boolean renamed = (mask & Inotify.MOVED_TO) != 0;
        if ((mask & (Inotify.DELETE | Inotify.MOVED_FROM)) != 0) {
            removed(entry, (mask & Inotify.ISDIR) != 0 || watches.containsKey(entry));
        } else if (arrived && ((mask & Inotify.ISDIR) != 0 || isFolder(entry, namesFolderIn(folder)))) {
            enter(entry, renamed ? FileChange.RENAMED : FileChange.CLOSED);
        } else if (arrived && RestartFileCopies.isSpecial(entry)) {
            removed(entry, false);
        } else if (arrived) {
            // A further hard link gives a finished file its name, as a rename does.
            report(entry, renamed || RestartFileCopies.hasOtherName(entry) ? FileChange.RENAMED : FileChange.WRITING);
        } else if ((mask & Inotify.MODIFY) != 0) {
            report(entry, FileChange.WRITING);
        } else if ((mask & Inotify.CLOSE_WRITE) != 0) {
            // An old file that is opened and closed unchanged may be one that an earlier failure cut short.
            if (roots.stream().anyMatch(root -> root.matches(entry) && written.containsKey(root.nameOf(entry)))) {
                report(entry, FileChange.CLOSED);
            }
        }
    }

    private void removed(Path entry, boolean isFolder) {
        if (!isFolder) {
            report(entry, FileChange.REMOVED);
            return;
        }
        Map.copyOf(watches).forEach((folder, watch) -> {
            if (folder.startsWith(entry)) {
                leave(folder, watch);
            }
        });
        written.values().stream()
                .filter(file -> file.startsWith(entry))
                .toList()
                .forEach(file -> report(file, FileChange.REMOVED));
    }

    private void leave(Path folder, int watch) {
        watches.remove(folder, watch);
        Set<Path> paths = folders.get(watch);
        if (paths != null && paths.remove(folder) && paths.isEmpty()) {
            folders.remove(watch);
            inotify.remove(watch);
        }
    }

    private void report(Path file, FileChange change) {
        List<String> names = roots.stream()
                .filter(root -> root.matches(file))
                .map(root -> root.nameOf(file))
                .distinct()
                .toList();
        for (String name : names) {
            Path before = change == FileChange.REMOVED ? written.remove(name) : written.put(name, file);
            if (before != null && !before.equals(file)) {
                blind = before + " and " + file + " would have the same name in a snapshot";
            }
            if (change != FileChange.WRITING) {
                open.remove(name);
                listener.accept(name, change);
            } else if (open.add(name)) {
                listener.accept(name, change);
            }
        }
    }

    @Override
    public void catchUp() {
        inotify.read();
    }

    @Override
    public boolean allRun(Collection<Integer> pids) {
        for (int pid : pids) {
            try {
                // Unlike the process's own entry, this link goes as soon as it begins to exit.
                Path _ = Files.readSymbolicLink(Path.of("/proc/" + pid + "/exe"));
            } catch (AccessDeniedException e) {
                // A program with other rights hides it.
            } catch (IOException e) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void copy(
            List<String> names,
            List<String> own,
            @Nullable Path to,
            Consumer<Map<String, String>> copied,
            Consumer<String> failed) {
        String problem = blind;
        if (problem != null) {
            tasks.answer(() -> failed.accept(problem));
            return;
        }
        Map<String, Path> here = new HashMap<>(written);
        here.keySet().retainAll(new HashSet<>(names));
        List<Path> all = new ArrayList<>();
        for (RootedPattern root : roots) {
            names.stream().filter(root.pattern::matches).forEach(name -> all.add(root.base.resolve(name)));
        }
        tasks.run(() -> RestartFileCopies.copy(here, all, own, to, tasks), copied, failed);
    }

    @Override
    public void merge(List<Path> restored, Runnable merged, Consumer<String> failed) {
        tasks.run(() -> RestartFileCopies.merge(restored), _ -> merged.run(), failed);
    }

    @Override
    public void close() {
        nextLook.cancel();
        tasks.cancel();
        inotify.close();
    }
}
