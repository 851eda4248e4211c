package dev.muster.posix.socket;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import java.io.IOException;
import java.time.Duration;

/**
 * Passes an open descriptor to another process of this user on this machine. The socket has an abstract name, since a job step may
 * have a /tmp and a /dev/shm of its own. Anyone may connect to or take such a name, so each end checks the other's user.
 */
public final class DescriptorOffer {
    private static final int SOL_SOCKET = 1;
    private static final int SCM_RIGHTS = 1;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int MSG_NOSIGNAL = 0x4000;
    private static final int MSG_CMSG_CLOEXEC = 0x40000000;
    private static final int CMSG_HEADER_BYTES = 16;
    private static final int CMSG_LENGTH = CMSG_HEADER_BYTES + Integer.BYTES;
    private static final int CMSG_SPACE = 24;

    private DescriptorOffer() {}

    /** Gives the descriptor to each process of the user that asks under the name, for as long as the loop runs. */
    public static void open(EpollLoop loop, String name, int descriptor) {
        int listener = Sockets.listenOnName(name);
        loop.watch(listener, EpollLoop.READABLE, () -> {
            int accepted = Sockets.accept(listener);
            if (accepted >= 0) {
                if (Sockets.peerUser(accepted) == ThisProcess.user()) {
                    send(accepted, descriptor);
                }
                Descriptors.close(accepted);
            } else if (accepted == -Errno.EMFILE || accepted == -Errno.ENFILE || accepted == -Errno.ENOMEM) {
                loop.unwatch(listener);
                Descriptors.close(listener);
            }
        });
    }

    /** A failure shows at the other end, which gets no descriptor. */
    private static void send(int socket, int descriptor) {
        try (Memory memory = new Memory()) {
            long control = memory.allocate(CMSG_SPACE);
            Native.at(control, CMSG_SPACE)
                    .putLong(CMSG_LENGTH)
                    .putInt(SOL_SOCKET)
                    .putInt(SCM_RIGHTS)
                    .putInt(descriptor);
            int _ = Libc.SENDMSG.attempt(socket, message(memory, control), MSG_DONTWAIT | MSG_NOSIGNAL);
        }
    }

    /** Waits for the descriptor that is offered under the name. It is closed by exec. */
    public static int take(String name, Duration limit) throws IOException {
        try {
            int socket = Sockets.connectToName(name);
            try {
                return receive(socket, limit);
            } finally {
                Descriptors.close(socket);
            }
        } catch (Errno e) {
            throw new IOException(Errno.describe(e.number()), e);
        }
    }

    private static int receive(int socket, Duration limit) throws IOException {
        if (Sockets.peerUser(socket) != ThisProcess.user()) {
            throw new IOException("the socket is another user's");
        }
        if (!Descriptors.await(socket, EpollLoop.READABLE, Math.toIntExact(limit.toMillis()))) {
            throw new IOException("no answer came in time");
        }
        try (Memory memory = new Memory()) {
            long control = memory.allocate(CMSG_SPACE);
            Libc.RECVMSG.require(socket, message(memory, control), MSG_CMSG_CLOEXEC);
            if (Native.longAt(control) != CMSG_LENGTH || Native.intAt(control + 12) != SCM_RIGHTS) {
                throw new IOException("no descriptor was passed");
            }
            return Native.intAt(control + CMSG_HEADER_BYTES);
        }
    }

    /** Returns a {@code msghdr} of one byte, since a descriptor cannot travel alone. */
    private static long message(Memory memory, long control) {
        long vector = memory.longs(memory.allocate(1), 1);
        return memory.longs(0, 0, vector, 1, control, CMSG_SPACE, 0);
    }
}
