package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.posix.EpollLoop;
import dev.muster.posix.FdConduit;
import dev.muster.posix.Sockets;

/** The test's end of a connection. */
final class Peer {
    final Conduit conduit;
    final StringBuilder heard = new StringBuilder();
    boolean ended;

    Peer(EpollLoop loop, int socket) {
        conduit = FdConduit.socket(loop, socket);
        conduit.onReadable(() -> {
            Bytes data = conduit.read();
            ended = data == null;
            heard.append(ended ? "" : data.toLatin1());
        });
    }

    static Peer saying(String text, EpollLoop loop, int port) {
        Peer peer = new Peer(loop, Sockets.connectToLoopback(port));
        peer.conduit.write(Bytes.latin1(text));
        return peer;
    }
}
