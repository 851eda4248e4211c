package dev.muster.posix.io;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells the loop when something has come into a folder. All folders share one inotify descriptor. */
public final class FolderWatch {
    /** Hears of one folder. */
    public interface Watcher {
        void arrived(String name, boolean isFolder, boolean renamed);

        /** The kernel's queue has overflowed. */
        void missedSome();

        /** The folder has been removed or moved, and one that takes its name is not watched. */
        void gone();
    }

    private final Inotify inotify;
    private final Map<Integer, Watcher> watchers = new HashMap<>();

    public FolderWatch(EpollLoop loop) {
        inotify = new Inotify(loop, this::tell);
    }

    /**
     * Starts to watch a folder, in which only changes made on this machine are seen.
     *
     * @return what ends the watch
     * @throws Errno if the user has used up the kernel's allowance of watches
     */
    public Runnable watch(Path folder, Watcher watcher) {
        int watch = inotify.add(folder, Inotify.MOVED_TO | Inotify.CREATE | Inotify.MOVE_SELF);
        watchers.put(watch, watcher);
        return () -> {
            if (watchers.remove(watch, watcher)) {
                inotify.remove(watch);
            }
        };
    }

    /** Tells the watchers now of all that has happened. */
    public void read() {
        inotify.read();
    }

    private void tell(int watch, int mask, String name) {
        Watcher watcher = watchers.get(watch);
        if (watch == Inotify.QUEUE_OVERFLOWED) {
            List.copyOf(watchers.values()).forEach(Watcher::missedSome);
        } else if (watcher != null && (mask & (Inotify.IGNORED | Inotify.MOVE_SELF)) != 0) {
            watchers.remove(watch);
            inotify.remove(watch);
            watcher.gone();
        } else if (watcher != null && !name.isEmpty()) {
            watcher.arrived(name, (mask & Inotify.ISDIR) != 0, (mask & Inotify.MOVED_TO) != 0);
        }
    }
}
