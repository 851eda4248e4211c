package dev.muster.pmi.java;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.ess.shared.DaemonProtocol;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.posix.Descriptors;
import dev.muster.posix.EpollLoop;
import dev.muster.posix.Errno;
import dev.muster.posix.FdConduit;
import dev.muster.posix.Sockets;
import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The listening socket. This is all that a job pays for if none of its ranks joins. */
final class Door implements PmiSession {
    /** An address holds 108 bytes, of which the JDK can use a few less. */
    private static final int MAX_PATH_BYTES = 100;

    private static final String NAME = "java";

    private final EpollLoop loop;
    private final PmiHost host;
    private final File socket;
    private String address;
    private int listener = -1;
    private @Nullable JavaRanks ranks;

    Door(EpollLoop loop, PmiHost host) {
        this.loop = loop;
        this.host = host;
        Scratch scratch = host.scratch();
        Path folder = scratch.reserve(scratch.temporaryFolder());
        if (!suitsAnyRank(folder + "/" + NAME)) {
            folder = scratch.reserve(Path.of("/tmp"));
        }
        socket = new File(folder.toFile(), NAME);
        address = socket.getPath();
        try {
            scratch.create(folder);
            listener = Sockets.listenOnPath(address);
            loop.watch(listener, EpollLoop.READABLE, this::accept);
        } catch (Refusal | Errno e) {
            // Only a rank that joins need fail for this.
            address = String.valueOf(e.getMessage()).split("\n", 2)[0];
        }
    }

    /** A rank in another locale would misread a path that is not ASCII. */
    private static boolean suitsAnyRank(String path) {
        return path.length() <= MAX_PATH_BYTES && Bytes.utf8(path).length() == path.length();
    }

    @Override
    public void prepare(int rank, Environment environment) {
        environment.set(DaemonProtocol.VARIABLE, address);
    }

    @Override
    public void lost(Ranges lost, String why) {
        ranks().lost(lost, why);
    }

    @Override
    public void close() {
        if (listener >= 0) {
            loop.unwatch(listener);
            Descriptors.close(listener);
            listener = -1;
            socket.delete();
            requireNonNull(socket.getParentFile()).delete();
        }
        if (ranks != null) {
            ranks.close();
        }
    }

    private void accept() {
        int accepted = Sockets.accept(listener);
        if (accepted >= 0) {
            ranks().admit(FdConduit.socket(loop, accepted));
        } else if (accepted == -Errno.EMFILE || accepted == -Errno.ENFILE || accepted == -Errno.ENOMEM) {
            loop.unwatch(listener);
            host.fail(new Refusal(
                    "cannot take a Java rank's connection: " + Errno.describe(-accepted),
                    "Raise the limit on descriptors (ulimit -n), or put fewer ranks on each node."));
        }
    }

    private JavaRanks ranks() {
        if (ranks == null) {
            ranks = new JavaRanks(host);
        }
        return ranks;
    }
}
