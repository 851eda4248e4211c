package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** One inotify descriptor on the loop, which is opened for the first watch. It sees only this machine's changes. */
public final class Inotify {
    /** Hears of each event. */
    public interface Events {
        /** The name is empty for an event of the watched folder itself. */
        void happened(int watch, int mask, String name);
    }

    public static final int MODIFY = 0x2;
    public static final int CLOSE_WRITE = 0x8;
    public static final int MOVED_FROM = 0x40;
    public static final int MOVED_TO = 0x80;
    public static final int CREATE = 0x100;
    public static final int DELETE = 0x200;
    public static final int MOVE_SELF = 0x800;
    public static final int IGNORED = 0x8000;
    /** Leaves out the events of files that have lost their name. */
    public static final int EXCL_UNLINK = 0x4000000;

    public static final int ISDIR = 0x40000000;
    /** The watch of the event which says that others were lost. */
    public static final int QUEUE_OVERFLOWED = -1;

    private final EpollLoop loop;
    private final Events events;
    private int descriptor = -1;

    public Inotify(EpollLoop loop, Events events) {
        this.loop = loop;
        this.events = events;
    }

    /**
     * Returns the number of the folder's watch.
     *
     * @throws Errno if the folder is gone, or the user has used up the kernel's allowance
     */
    public int add(Path folder, int mask) {
        if (descriptor < 0) {
            descriptor = Libc.INOTIFY_INIT1.require(Descriptors.CLOEXEC | Descriptors.NONBLOCK);
            loop.watch(descriptor, EpollLoop.READABLE, this::read);
        }
        try (Memory memory = new Memory()) {
            return Libc.INOTIFY_ADD_WATCH.require(descriptor, memory.string(folder.toString()), mask);
        }
    }

    public void remove(int watch) {
        Libc.INOTIFY_RM_WATCH.call(descriptor, watch);
    }

    /** Reports now all that has happened. */
    public void read() {
        NativeBuffer buffer = loop.nativeBuffer();
        int length;
        while (descriptor >= 0 && (length = Libc.READ.attempt(descriptor, buffer.address, NativeBuffer.BYTES)) > 0) {
            // A copy, since the listener may use the loop's buffer too.
            ByteBuffer batch = buffer.take(length).asBuffer().order(ByteOrder.nativeOrder());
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
        Bytes name = Bytes.wrap(padded);
        events.happened(
                watch, mask, name.slice(0, Math.max(0, name.indexOf('\0', 0))).toString());
    }

    public void close() {
        if (descriptor >= 0) {
            loop.unwatch(descriptor);
            Descriptors.close(descriptor);
            descriptor = -1;
        }
    }
}
