package dev.muster.posix.socket;

import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.process.DescriptorLimit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.services.LocalSockets;
import java.util.OptionalInt;

/** Listens on a port of 127.0.0.1, and drops a connection from any other user before it reads from it. */
final class PrivatePort implements LocalSockets.ListeningPort {
    private static final String MORE_DESCRIPTORS =
            "If descriptors have run out, raise their limit (ulimit -n) or put fewer ranks on each node.";

    private static volatile boolean kernelTells;

    private final EpollLoop loop;
    private final LocalSockets.Listener listener;
    private final int descriptor;
    private final int number;
    private boolean closed;

    PrivatePort(EpollLoop loop, LocalSockets.Listener listener) {
        this.loop = loop;
        this.listener = listener;
        // Connections come at any time, so they cannot be counted beforehand.
        DescriptorLimit.raise();
        try {
            descriptor = listen();
        } catch (Errno e) {
            throw new Refusal(
                    "cannot open a private port on 127.0.0.1 (" + e.getMessage() + ")",
                    "It needs the loopback interface and netlink sockets. " + MORE_DESCRIPTORS);
        }
        number = Sockets.port(descriptor);
        loop.watch(descriptor, EpollLoop.READABLE, this::accept);
    }

    private static int listen() {
        if (!kernelTells && !LoopbackPeers.canTell()) {
            throw new Refusal(
                    "cannot keep other users off a port, since the kernel does not say whose a connection is",
                    "Have the kernel's module tcp_diag loaded.");
        }
        kernelTells = true;
        return Sockets.listenOnLoopback();
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            loop.unwatch(descriptor);
            Descriptors.close(descriptor);
        }
    }

    private void accept() {
        int accepted = Sockets.accept(descriptor);
        if (accepted < 0) {
            if (accepted == -Errno.EMFILE || accepted == -Errno.ENFILE || accepted == -Errno.ENOMEM) {
                fail(new Errno("accept", -accepted));
            }
            return;
        }
        try {
            if (!LoopbackPeers.user(accepted).equals(OptionalInt.of(ThisProcess.user()))) {
                Descriptors.close(accepted);
                return;
            }
            Sockets.sendWithoutDelay(accepted);
        } catch (Errno e) {
            Descriptors.close(accepted);
            fail(e);
            return;
        }
        listener.accepted(FdConduit.socket(loop, accepted));
    }

    private void fail(Errno cause) {
        loop.unwatch(descriptor);
        listener.failed(
                new Refusal("cannot take a connection on a local port (" + cause.getMessage() + ")", MORE_DESCRIPTORS));
    }
}
