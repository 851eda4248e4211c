package dev.muster.posix.socket;

import dev.muster.core.Bytes;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.OptionalInt;

/** Descriptors that travel on a Unix socket, each with one byte of the stream. Neither call waits. */
public final class PassedDescriptors {
    private static final int SOL_SOCKET = 1;
    private static final int SCM_RIGHTS = 1;
    private static final int MSG_PEEK = 2;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_CMSG_CLOEXEC = 0x40000000;
    private static final int CMSG_HEADER_BYTES = 16;

    /** With no padding, there is no room for a second descriptor that nobody would close. */
    private static final int CMSG_LENGTH = CMSG_HEADER_BYTES + Integer.BYTES;

    private PassedDescriptors() {}

    /** Returns 1, or the negated {@code errno}. */
    static int send(int socket, byte data, int descriptor) {
        try (Memory memory = new Memory()) {
            long control = memory.allocate(CMSG_LENGTH);
            Native.at(control, CMSG_LENGTH)
                    .putLong(CMSG_LENGTH)
                    .putInt(SOL_SOCKET)
                    .putInt(SCM_RIGHTS)
                    .putInt(descriptor);
            return Libc.SENDMSG.attempt(socket, message(memory, data, control), MSG_DONTWAIT | MSG_NOSIGNAL);
        }
    }

    /** Returns the descriptor that comes with the next byte, and leaves that byte to be read. It is closed by exec. */
    public static OptionalInt peek(int socket) {
        try (Memory memory = new Memory()) {
            long control = memory.allocate(CMSG_LENGTH);
            int _ = Libc.RECVMSG.attempt(
                    socket, message(memory, (byte) 0, control), MSG_PEEK | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
            return Native.longAt(control) == CMSG_LENGTH && Native.intAt(control + 12) == SCM_RIGHTS
                    ? OptionalInt.of(Native.intAt(control + CMSG_HEADER_BYTES))
                    : OptionalInt.empty();
        }
    }

    /** Returns a {@code msghdr}. */
    private static long message(Memory memory, byte data, long control) {
        long vector = memory.longs(memory.string(Bytes.wrap(new byte[] {data})), 1);
        return memory.longs(0, 0, vector, 1, control, CMSG_LENGTH, 0);
    }
}
