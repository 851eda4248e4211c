package dev.muster.server.node;

import dev.muster.core.Loop;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.child.ScratchFolders;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FolderWatch;
import dev.muster.posix.io.WorkerThread;
import dev.muster.posix.signal.SignalHandlers;
import dev.muster.runtime.snapshots.RankWatch;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Sees saves through inotify, or by looking now and then where the user's watches are used up or a folder is replaced. */
final class RealRankWatch implements RankWatch {
    private static final Duration LOOK_EVERY = Duration.ofMillis(250);

    private final EpollLoop loop;
    private final FolderWatch inotify;
    private final WorkerThread remover;
    private final Set<Listing> polled = new LinkedHashSet<>();
    private Loop.Timer nextLook = Loop.Timer.NONE;

    RealRankWatch(EpollLoop loop) {
        this.loop = loop;
        inotify = new FolderWatch(loop);
        remover = new WorkerThread("muster-remover", loop);
    }

    @Override
    public Runnable watch(Path folder, BiConsumer<String, Arrival> arrived) {
        Listing listing = new Listing(folder.toFile(), arrived);
        try {
            Runnable unwatch = inotify.watch(folder, listing);
            return () -> {
                unwatch.run();
                polled.remove(listing);
            };
        } catch (Errno e) {
            listing.gone();
            return () -> polled.remove(listing);
        }
    }

    @Override
    public void catchUp() {
        inotify.read();
        List.copyOf(polled).forEach(Listing::missedSome);
    }

    private void lookLater() {
        nextLook.cancel();
        nextLook = loop.after(LOOK_EVERY, () -> {
            if (!polled.isEmpty()) {
                catchUp();
                lookLater();
            }
        });
    }

    @Override
    public void remove(Path folder) {
        remover.submit(() -> ScratchFolders.remove(folder.toFile()));
    }

    @Override
    public Set<Integer> handling(Set<Integer> pids, String signal) {
        return SignalHandlers.outermost(pids, SignalHandlers.number(signal)).keySet();
    }

    @Override
    public void signal(Set<Integer> pids, String signal) {
        int number = SignalHandlers.number(signal);
        for (List<Integer> handlers : SignalHandlers.outermost(pids, number).values()) {
            handlers.forEach(pid -> Libc.KILL.call(pid, number));
        }
    }

    private final class Listing implements FolderWatch.Watcher {
        private final File folder;
        private final BiConsumer<String, Arrival> arrived;
        private Set<String> seen = Set.of();

        Listing(File folder, BiConsumer<String, Arrival> arrived) {
            this.folder = folder;
            this.arrived = arrived;
        }

        @Override
        public void arrived(String name, boolean isFolder, boolean renamed) {
            arrived.accept(name, !isFolder ? Arrival.FILE : renamed ? Arrival.RENAMED_FOLDER : Arrival.CREATED_FOLDER);
        }

        @Override
        public void gone() {
            polled.add(this);
            lookLater();
        }

        @Override
        public void missedSome() {
            Set<String> before = seen;
            // In the order of their numbers.
            seen = new TreeSet<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
            seen.addAll(List.of(Objects.requireNonNullElse(folder.list(), new String[0])));
            for (String name : seen) {
                if (!before.contains(name)) {
                    arrived(name, Files.isDirectory(new File(folder, name).toPath(), LinkOption.NOFOLLOW_LINKS), true);
                }
            }
        }
    }
}
