package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.protocol.Framing;
import dev.muster.oob.Lane;
import dev.muster.oob.Oob;
import dev.muster.oob.framing.FrameQueue;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The frames on one proven connection, and its agreed close. Either side may start that with a farewell, after which
 * it sends nothing. The other sends what it has queued and then its own farewell, and the first hangs up. So all that
 * one connection carried has arrived before the next one opens.
 */
final class TcpLink {
    /** The first byte of each frame. A farewell goes on with its sender's contact, which the other may lack. */
    private static final Bytes DATA = Bytes.latin1("D");

    private static final Bytes FAREWELL = Bytes.latin1("F");

    private enum Stage {
        OPEN,
        LEAVING,
        ANSWERING,
        CLOSED
    }

    private final TcpContext context;
    private final Peer peer;
    private final Connection connection;
    private final Framing incoming = new Framing(Oob.MAX_FRAME_BYTES);
    private FrameQueue outgoing;
    private Stage stage = Stage.OPEN;
    private boolean heardFarewell;
    private boolean broken;

    TcpLink(TcpContext context, Peer peer, Connection connection, FrameQueue outgoing) {
        this.context = context;
        this.peer = peer;
        this.connection = connection;
        this.outgoing = outgoing;
    }

    static void enqueue(FrameQueue queue, Lane lane, Bytes frame) {
        queue.add(lane, Bytes.chain(List.of(DATA, frame)));
    }

    /** Where frames go while no farewell has been said. */
    @Nullable
    FrameQueue queue() {
        return stage == Stage.OPEN ? outgoing : null;
    }

    boolean isIdle() {
        return outgoing.isEmpty();
    }

    /** Whether both farewells have passed, so that nothing more can come or go. */
    boolean isSpent() {
        return heardFarewell && outgoing.isEmpty() && !broken;
    }

    void leave() {
        sayFarewell(Stage.LEAVING);
        flush();
    }

    void flush() {
        try {
            connection.write(outgoing);
        } catch (IOException e) {
            // Reading finds the end too, but only after the peer's last frames, which may say why it went.
            context.log().debug("cannot write to {}: {}", peer.name(), Connection.describe(e));
            outgoing = new FrameQueue();
            broken = true;
        }
        if (stage == Stage.LEAVING && isSpent()) {
            peer.parted();
            return;
        }
        connection.watch(SelectionKey.OP_READ | (isIdle() ? 0 : SelectionKey.OP_WRITE), this::serve);
        if (isIdle()) {
            context.pool().review();
        }
    }

    /** Hands the system what it takes of the waiting frames. */
    void lastFlush() {
        try {
            connection.write(outgoing);
            connection.discardInput();
        } catch (IOException e) {
            context.log().debug("{} went first: {}", peer.name(), Connection.describe(e));
        }
    }

    void close() {
        stage = Stage.CLOSED;
        connection.close();
    }

    private void sayFarewell(Stage next) {
        stage = next;
        // The bulk lane goes last.
        outgoing.add(Lane.BULK, FAREWELL.concat(peer.ownContact()));
    }

    private void serve() {
        try {
            // One read for each turn of the loop, so that credits go back while the sender still has some left.
            ByteBuffer input = connection.read(Integer.MAX_VALUE);
            for (Bytes frame = incoming.next(input); frame != null; frame = incoming.next(input)) {
                take(frame);
                if (stage == Stage.CLOSED) {
                    return; // The listener has closed the transport.
                }
            }
            flush();
        } catch (IOException e) {
            if (isSpent()) {
                peer.parted();
            } else {
                peer.lose("the connection ended (" + Connection.describe(e) + ")");
            }
        }
    }

    private void take(Bytes frame) throws ProtocolException {
        Bytes kind = frame.slice(0, Math.min(1, frame.length()));
        if (kind.equals(DATA)) {
            peer.received(frame.slice(1));
        } else if (kind.equals(FAREWELL)) {
            heardFarewell = true;
            peer.heardFarewell(frame.slice(1));
            if (stage == Stage.OPEN) {
                sayFarewell(Stage.ANSWERING);
            }
        } else {
            throw new ProtocolException("a frame of an unknown kind came");
        }
    }
}
