package dev.muster.posix.socket;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.services.LocalSockets;
import java.io.File;
import java.nio.file.Path;

/** Listens on socket files in private folders, and drops a connection from any other user. */
public final class PrivateSockets implements LocalSockets {
    /** An address holds 108 bytes, of which the JDK can use a few less. */
    private static final int MAX_PATH_BYTES = 100;

    private static final String NAME = "sock";

    private final EpollLoop loop;

    public PrivateSockets(EpollLoop loop) {
        this.loop = loop;
    }

    @Override
    public ListeningSocket listen(Scratch scratch, Listener listener) {
        Path folder = scratch.reserve(scratch.temporaryFolder());
        if (!suitsAnyProcess(folder + "/" + NAME)) {
            folder = scratch.reserve(Path.of("/tmp"));
        }
        scratch.create(folder);
        try {
            return new BoundSocket(folder.toFile(), listener);
        } catch (Errno e) {
            throw new Refusal(
                    "cannot make a socket in " + folder + ": " + Errno.describe(e.number()),
                    "Set TMPDIR to a local folder that you can write to.");
        }
    }

    @Override
    public ListeningPort listenOnLoopback(Listener listener) {
        return new PrivatePort(loop, listener);
    }

    /** A process in another locale would misread a path that is not ASCII. */
    private static boolean suitsAnyProcess(String path) {
        return path.length() <= MAX_PATH_BYTES && Bytes.utf8(path).length() == path.length();
    }

    private final class BoundSocket implements ListeningSocket {
        private final File folder;
        private final File file;
        private final Listener listener;
        private final int descriptor;
        private boolean closed;

        BoundSocket(File folder, Listener listener) {
            this.folder = folder;
            this.listener = listener;
            file = new File(folder, NAME);
            descriptor = Sockets.listenOnPath(file.getPath());
            loop.watch(descriptor, EpollLoop.READABLE, this::accept);
        }

        @Override
        public String path() {
            return file.getPath();
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                loop.unwatch(descriptor);
                Descriptors.close(descriptor);
                file.delete();
                folder.delete();
            }
        }

        private void accept() {
            int accepted = Sockets.accept(descriptor);
            if (accepted >= 0 && Sockets.peerUser(accepted) != ThisProcess.user()) {
                Descriptors.close(accepted);
            } else if (accepted >= 0) {
                listener.accepted(FdConduit.socket(loop, accepted));
            } else if (accepted == -Errno.EMFILE || accepted == -Errno.ENFILE || accepted == -Errno.ENOMEM) {
                loop.unwatch(descriptor);
                listener.failed(new Refusal(
                        "cannot take a connection on a local socket: " + Errno.describe(-accepted),
                        "Raise the limit on descriptors (ulimit -n), or put fewer ranks on each node."));
            }
        }
    }
}
