package dev.muster.posix;

import dev.muster.core.Bytes;

/** Makes and uses file descriptors. All that are made here are closed by exec. */
public final class Descriptors {
    public static final int READ_ONLY = 0;
    public static final int WRITE_ONLY = 1;
    public static final int READ_WRITE = 2;
    public static final int CREATE = 0x40;
    public static final int EXCLUSIVE = 0x80;
    public static final int TRUNCATE = 0x200;
    public static final int APPEND = 0x400;
    public static final int NONBLOCK = 0x800;
    public static final int CLOEXEC = 0x80000;

    private static final int POLLOUT = 4;
    private static final int F_SETFL = 4;
    private static final int AF_UNIX = 1;
    private static final int SOCK_STREAM = 1;

    /** Two connected descriptors: the one that Muster keeps, and the one for a child. */
    public record Pair(int ours, int theirs) {}

    private Descriptors() {}

    public static int open(Bytes path, int flags) {
        try (Memory memory = new Memory()) {
            return Libc.OPEN.require(memory.string(path), flags | CLOEXEC, 0666);
        }
    }

    public static int openNull() {
        return open(Bytes.utf8("/dev/null"), READ_WRITE);
    }

    public static Pair pipeFromChild() {
        try (Memory memory = new Memory()) {
            long ends = memory.allocate(8);
            Libc.PIPE2.require(ends, CLOEXEC);
            return new Pair(Native.intAt(ends), Native.intAt(ends + 4));
        }
    }

    public static Pair pipeToChild() {
        Pair reversed = pipeFromChild();
        return new Pair(/* ours= */ reversed.theirs, /* theirs= */ reversed.ours);
    }

    public static Pair socketPair() {
        try (Memory memory = new Memory()) {
            long ends = memory.allocate(8);
            Libc.SOCKETPAIR.require(AF_UNIX, SOCK_STREAM | CLOEXEC, 0, ends);
            return new Pair(Native.intAt(ends), Native.intAt(ends + 4));
        }
    }

    /** Only for Muster's own pipes, sockets and terminals: the flag is shared with whoever else has the file open. */
    public static void stopBlocking(int descriptor) {
        Libc.FCNTL.require(descriptor, F_SETFL, NONBLOCK);
    }

    /** Returns whether the descriptor became ready, or broke, in time. A time of -1 has no end. */
    public static boolean await(int descriptor, int interest, int timeoutMs) {
        try (Memory memory = new Memory()) {
            long request = memory.allocate(8);
            Native.at(request, 8).putInt(descriptor).putInt(interest);
            return Libc.POLL.require(request, 1, timeoutMs) > 0;
        }
    }

    /** Blocks until all is written, whatever the descriptor's flags. */
    public static void writeFully(int descriptor, Bytes data) {
        try (Memory memory = new Memory()) {
            long address = memory.string(data);
            writeFully(descriptor, address, data.length());
        }
    }

    public static void writeFully(int descriptor, long address, int length) {
        int done = 0;
        while (done < length) {
            int count = Libc.WRITE.attempt(descriptor, address + done, length - done);
            if (count == -Errno.EAGAIN) {
                await(descriptor, POLLOUT, -1);
            } else if (count < 0) {
                throw new Errno("write", -count);
            } else {
                done += count;
            }
        }
    }

    public static void close(int descriptor) {
        Libc.CLOSE.call(descriptor);
    }
}
