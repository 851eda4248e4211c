package dev.muster.posix.socket;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import java.io.IOException;
import java.time.Duration;

/**
 * Passes an open descriptor to another process of this user on this machine. The socket has an abstract name, since a job step may
 * have a /tmp and a /dev/shm of its own. Anyone may connect to or take such a name, so each end checks the other's user.
 */
public final class DescriptorOffer {
    private DescriptorOffer() {}

    /** Gives the descriptor to each process of the user that asks under the name, for as long as the loop runs. */
    public static void open(EpollLoop loop, String name, int descriptor) {
        int listener = Sockets.listenOnName(name);
        loop.watch(listener, EpollLoop.READABLE, () -> {
            int accepted = Sockets.accept(listener);
            if (accepted >= 0) {
                if (Sockets.peerUser(accepted) == ThisProcess.user()) {
                    // A failure shows at the other end, which gets no descriptor.
                    int _ = PassedDescriptors.send(accepted, (byte) 0, descriptor);
                }
                Descriptors.close(accepted);
            } else if (accepted == -Errno.EMFILE || accepted == -Errno.ENFILE || accepted == -Errno.ENOMEM) {
                loop.unwatch(listener);
                Descriptors.close(listener);
            }
        });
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
        return PassedDescriptors.peek(socket).orElseThrow(() -> new IOException("no descriptor was passed"));
    }
}
