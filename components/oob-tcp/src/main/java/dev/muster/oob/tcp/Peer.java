package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.oob.Lane;
import dev.muster.oob.Transport;
import dev.muster.oob.framing.FrameQueue;
import dev.muster.oob.framing.FrameReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that this process has of another: its addresses, the frames that wait for it, and at most one connection. */
final class Peer {
    /** Then the other connections get their turn. */
    private static final int READS_PER_TURN = 4;

    private final Context context;
    private final ProcessName name;
    private final Transport.Listener listener;
    private List<InetSocketAddress> addresses = List.of();
    private FrameQueue outgoing = new FrameQueue();
    private FrameReader incoming = new FrameReader();
    private @Nullable Dial dial;
    private @Nullable Connection connection;
    private boolean flushPosted;
    private boolean lost;

    Peer(Context context, ProcessName name, Transport.Listener listener) {
        this.context = context;
        this.name = name;
        this.listener = listener;
    }

    ProcessName name() {
        return name;
    }

    void learn(List<InetSocketAddress> addresses) {
        this.addresses = addresses;
        lost = false;
    }

    void send(Lane lane, Bytes frame) {
        if (lost) {
            return;
        }
        boolean wasIdle = outgoing.isEmpty();
        outgoing.add(lane, frame);
        // Posted, so that all the frames of this turn share a write. Otherwise a dial or a full socket is awaited.
        if (wasIdle && !flushPosted) {
            flushPosted = true;
            context.loop().post(this::flushOrDial);
        }
    }

    /** Of two connections that cross, both sides keep the one that the lower name dialled. */
    Verdict judgeIncoming() {
        if (lost) {
            return Verdict.GIVEN_UP;
        }
        boolean oursWins =
                dial != null && dial.isCommitted() && isBelow(context.node().self(), name);
        return connection != null || oursWins ? Verdict.DUPLICATE : Verdict.ACCEPTED;
    }

    void connected(Connection proven) {
        context.log().debug("connected to {}", name);
        cancelDial();
        connection = proven;
        flush(proven);
    }

    void lose(String reason) {
        release();
        listener.lost(name, reason);
    }

    /** Hands the system what it takes of the waiting frames, and tells the listener nothing. */
    void close() {
        if (connection != null) {
            try {
                connection.write(outgoing);
                connection.discardInput();
            } catch (IOException e) {
                context.log().debug("{} went first: {}", name, Connection.describe(e));
            }
        }
        release();
    }

    private void flushOrDial() {
        flushPosted = false;
        if (connection != null) {
            flush(connection);
        } else if (dial == null && !outgoing.isEmpty()) {
            if (addresses.isEmpty()) {
                lose("it has not connected, and its address is not known");
            } else {
                dial = new Dial(context, this, addresses);
            }
        }
    }

    private void flush(Connection open) {
        try {
            open.write(outgoing);
        } catch (IOException e) {
            // Reading finds the end too, but only after the peer's last frames, which may say why it went.
            context.log().debug("cannot write to {}: {}", name, Connection.describe(e));
            outgoing = new FrameQueue();
        }
        open.watch(SelectionKey.OP_READ | (outgoing.isEmpty() ? 0 : SelectionKey.OP_WRITE), () -> serve(open));
    }

    private void serve(Connection open) {
        try {
            boolean more = true;
            for (int i = 0; more && i < READS_PER_TURN; i++) {
                ByteBuffer input = open.read(Integer.MAX_VALUE);
                more = input.limit() == input.capacity();
                for (Bytes frame = incoming.next(input); frame != null; frame = incoming.next(input)) {
                    listener.received(name, frame);
                    if (connection == null) {
                        return; // The listener has closed the transport.
                    }
                }
            }
            flush(open);
        } catch (IOException e) {
            lose("the connection ended (" + Connection.describe(e) + ")");
        }
    }

    private void release() {
        lost = true;
        cancelDial();
        if (connection != null) {
            connection.close();
            connection = null;
        }
        outgoing = new FrameQueue();
        incoming = new FrameReader();
    }

    private void cancelDial() {
        if (dial != null) {
            dial.cancel();
            dial = null;
        }
    }

    private static boolean isBelow(ProcessName a, ProcessName b) {
        return Arrays.compare(new int[] {a.job(), a.rank(), a.epoch()}, new int[] {b.job(), b.rank(), b.epoch()}) < 0;
    }
}
