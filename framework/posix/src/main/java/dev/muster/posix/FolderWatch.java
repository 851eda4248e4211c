package dev.muster.posix;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    private static final int IN_ISDIR = 0x40000000;

    private static final int IN_MOVED_TO = 0x80;
    private static final int IN_CREATE = 0x100;
    private static final int IN_MOVE_SELF = 0x800;
    private static final int IN_IGNORED = 0x8000;
    private static final int QUEUE_OVERFLOWED = -1;

    private final EpollLoop loop;
    private final Map<Integer, Watcher> watchers = new HashMap<>();
    private int descriptor = -1;

    public FolderWatch(EpollLoop loop) {
        this.loop = loop;
    }

    /**
     * Starts to watch a folder, in which only changes made on this machine are seen.
     *
     * @return what ends the watch
     * @throws Errno if the user has used up the kernel's allowance of watches
     */
    public Runnable watch(Path folder, Watcher watcher) {
        if (descriptor < 0) {
            descriptor = Libc.INOTIFY_INIT1.require(Descriptors.CLOEXEC | Descriptors.NONBLOCK);
            loop.watch(descriptor, EpollLoop.READABLE, this::read);
        }
        try (Memory memory = new Memory()) {
            int watch = Libc.INOTIFY_ADD_WATCH.require(
                    descriptor, memory.string(folder.toString()), IN_MOVED_TO | IN_CREATE | IN_MOVE_SELF);
            watchers.put(watch, watcher);
            return () -> {
                if (watchers.remove(watch, watcher)) {
                    Libc.INOTIFY_RM_WATCH.call(descriptor, watch);
                }
            };
        }
    }

    /** Tells the watchers now of all that has happened. */
    public void read() {
        NativeBuffer events = loop.nativeBuffer();
        int length;
        while (descriptor >= 0 && (length = Libc.READ.attempt(descriptor, events.address, NativeBuffer.BYTES)) > 0) {
            // A copy, since a watcher may use the loop's buffer too.
            ByteBuffer batch = events.take(length).asBuffer().order(ByteOrder.nativeOrder());
            while (batch.hasRemaining()) {
                tell(batch);
            }
        }
    }

    /** Takes one struct inotify_event. */
    private void tell(ByteBuffer batch) {
        int watch = batch.getInt();
        int mask = batch.getInt();
        int _ = batch.getInt();
        byte[] padded = new byte[batch.getInt()];
        batch.get(padded);
        Watcher watcher = watchers.get(watch);
        if (watch == QUEUE_OVERFLOWED) {
            List.copyOf(watchers.values()).forEach(Watcher::missedSome);
        } else if (watcher != null && (mask & (IN_IGNORED | IN_MOVE_SELF)) != 0) {
            watchers.remove(watch);
            Libc.INOTIFY_RM_WATCH.call(descriptor, watch);
            watcher.gone();
        } else if (watcher != null && padded.length > 0) {
            Bytes name = Bytes.wrap(padded);
            watcher.arrived(
                    name.slice(0, name.indexOf('\0', 0)).toString(), (mask & IN_ISDIR) != 0, (mask & IN_MOVED_TO) != 0);
        }
    }
}
