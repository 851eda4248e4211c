package dev.muster.pmi.java;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.protocol.Framing;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.pmi.PmiHost;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** One connection from a Java rank. */
final class Conversation {
    private static final int NOBODY = -1;
    private static final int MAX_REQUEST_BYTES = 64 << 10;

    private final Conduit socket;
    private final PmiHost host;
    private final JavaRanks ranks;
    private final Framing framing = new Framing(MAX_REQUEST_BYTES);
    private int rank = NOBODY;
    private boolean over;

    Conversation(Conduit socket, PmiHost host, JavaRanks ranks) {
        this.socket = socket;
        this.host = host;
        this.ranks = ranks;
        socket.onReadable(this::read);
    }

    void send(Bytes frame) {
        if (!over) {
            socket.write(frame);
        }
    }

    void close() {
        over = true;
        ranks.leave(rank, this);
        ranks.forget(this);
        socket.close();
    }

    private void read() {
        Bytes more = socket.read();
        if (more == null) {
            close();
            return;
        }
        ByteBuffer input = more.asBuffer();
        try {
            for (Bytes request; !over && (request = framing.next(input)) != null; ) {
                serve(new WireReader(request));
            }
        } catch (Refusal e) {
            refuse(e);
        } catch (ProtocolException | IndexOutOfBoundsException | ArithmeticException e) {
            refuse(notUnderstood());
        }
    }

    private void serve(WireReader request) {
        int kind = request.integer();
        if ((kind == JavaRankProtocol.HELLO) != (rank == NOBODY)) {
            throw notUnderstood();
        }
        switch (kind) {
            case JavaRankProtocol.HELLO -> greet(request);
            case JavaRankProtocol.CONTACT -> ranks.contribute(rank, request.bytes());
            case JavaRankProtocol.ABORT -> {
                host.abort(rank, request.integer(), request.text());
                send(JavaRankProtocol.frame(JavaRankProtocol.message(kind)));
            }
            case JavaRankProtocol.FINALIZE -> {
                host.finalized(rank);
                send(JavaRankProtocol.frame(JavaRankProtocol.message(kind)));
                ranks.leave(rank, this);
                over = true;
            }
            default -> throw notUnderstood();
        }
    }

    private void greet(WireReader hello) {
        int version = hello.integer();
        if (version > JavaRankProtocol.VERSION) {
            throw new Refusal(
                    "the program's Muster library speaks version " + version
                            + " of the protocol, and the daemon knows versions up to " + JavaRankProtocol.VERSION,
                    "Run it with a newer Muster, or put this installation's muster-client.jar on its class path.");
        }
        int claimed = hello.integer();
        send(ranks.join(claimed, this));
        rank = claimed;
        host.initialized(
                rank,
                "Job.abort",
                "Job.close",
                "Have every rank close its Job, or abort it. System.exit inside a try block skips the closing, so call it after the block.");
    }

    void refuse(Refusal reason) {
        String[] parts = reason.getMessage().split("\n", 2);
        send(JavaRankProtocol.frame(JavaRankProtocol.message(JavaRankProtocol.REFUSED)
                .text(parts[0])
                .text(parts[1])));
        over = true;
        socket.closeOutput();
    }

    private static Refusal notUnderstood() {
        return new Refusal(
                "the daemon cannot make sense of this rank's request",
                "Put this installation's muster-client.jar on the program's class path.");
    }
}
