package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.socket.Sockets;

/** The test's end of a connection. */
public final class Peer {
    public final Conduit conduit;
    public final StringBuilder heard = new StringBuilder();
    public boolean ended;

    public Peer(EpollLoop loop, int socket) {
        conduit = FdConduit.socket(loop, socket);
        conduit.onReadable(() -> {
            Bytes data = conduit.read();
            ended = data == null;
            heard.append(ended ? "" : data.toLatin1());
        });
    }

    public static Peer saying(String text, EpollLoop loop, int port) {
        Peer peer = new Peer(loop, Sockets.connectToLoopback(port));
        peer.conduit.write(Bytes.latin1(text));
        return peer;
    }
}
