package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Serves requests on a rank's {@code PMI_FD} socket, once a session has {@linkplain PmiSession#adopt adopted} it. It cuts the
 * stream into requests of at most 64 KiB, and stops reading while the rank leaves its replies unread.
 */
public final class PmiConnection {
    /** A protocol's side of the connection. A {@link Refusal} from either method stops the reading and fails the job. */
    @ConsumerType
    public interface Handler {
        /** Returns the length of the first request with its framing, or -1 if the input, which may be empty, does not tell. */
        int requestLength(Bytes input);

        /** Acts on one request, which still has its framing. The reply may come later. */
        void serve(Bytes request);
    }

    static final String REMEDY =
            "Check that only the MPI library writes to PMI_FD and to descriptor 3, which are one socket.";

    private static final int MAX_REQUEST_BYTES = 64 << 10;
    private static final int MAX_UNTAKEN_BYTES = 64 << 10;
    private static final int MAX_SHOWN_BYTES = 80;

    private final String protocol;
    private final PmiHost host;
    private final int rank;
    private final Conduit socket;
    private Bytes unread = Bytes.EMPTY;
    private int untakenBytes;
    private boolean done;

    /** Takes the protocol's name for messages, such as "PMI-1". */
    public PmiConnection(String protocol, PmiHost host, int rank, Conduit socket) {
        this.protocol = protocol;
        this.host = host;
        this.rank = rank;
        this.socket = socket;
    }

    /** Begins to read. Call it once, after {@link PmiHost#initialized}. */
    public void start(Handler handler) {
        socket.onReadable(() -> read(handler));
    }

    /** Reads no more for now. A handler calls it when it holds a request back, by giving no length for it. */
    public void pause() {
        socket.onReadable(null);
    }

    /** Ends a {@link #pause}, and offers the handler the input again. */
    public void proceed(Handler handler) {
        if (!done) {
            start(handler);
            serveUnread(handler);
        }
    }

    /** Queues a reply, with its framing. */
    public void send(Bytes reply) {
        untakenBytes += reply.length();
        socket.write(reply);
    }

    /** Queues a reply of one byte per character, with its framing. */
    public void send(String reply) {
        send(Bytes.latin1(reply));
    }

    /** Stops reading, and tells the host that the rank has {@linkplain PmiHost#finalized finalized}. A reply may follow. */
    public void finish() {
        stopReading();
        host.finalized(rank);
    }

    /** Stops reading, and {@linkplain PmiHost#abort aborts} the job for the rank, whose message is in UTF-8. */
    public void abort(int status, Bytes message) {
        stopReading();
        host.abort(rank, status, message.toString());
    }

    /** Returns one of a request's fields, or refuses the request. */
    public String required(Map<String, String> fields, String name, Bytes request) {
        String value = fields.get(name);
        if (value == null) {
            throw malformed("without " + name + "=", request);
        }
        return value;
    }

    /** Returns the number that a part of a request holds, or refuses the request. */
    public int number(String text, Bytes request) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw malformed("with no number where one belongs", request);
        }
    }

    /**
     * Returns a refusal to throw, which names the rank and shows the request's first bytes in printable form.
     *
     * @param fault words that follow "request", such as "with an unknown command"
     */
    public Refusal malformed(String fault, Bytes request) {
        StringBuilder shown = new StringBuilder();
        String start =
                request.slice(0, Math.min(request.length(), MAX_SHOWN_BYTES)).toLatin1();
        for (int i = 0; i < start.length(); i++) {
            char next = start.charAt(i);
            shown.append(next >= ' ' && next <= '~' ? next : '?');
        }
        shown.append(request.length() > MAX_SHOWN_BYTES ? "..." : "");
        return new Refusal("rank " + rank + " sent a " + protocol + " request " + fault + ": '" + shown + "'", REMEDY);
    }

    private void read(Handler handler) {
        Bytes more = socket.read();
        if (more == null) {
            stopReading();
        } else {
            unread = unread.concat(more);
            serveUnread(handler);
        }
    }

    private void serveUnread(Handler handler) {
        try {
            while (!done && untakenBytes < MAX_UNTAKEN_BYTES) {
                int length = handler.requestLength(unread);
                if (length == 0) {
                    throw new IllegalStateException("a " + protocol + " request cannot have the length 0");
                }
                if ((length < 0 ? unread.length() : length) > MAX_REQUEST_BYTES) {
                    throw malformed("over the limit of " + (MAX_REQUEST_BYTES >> 10) + " KiB", unread);
                }
                if (length < 0 || length > unread.length()) {
                    return;
                }
                Bytes request = unread.slice(0, length);
                unread = unread.slice(length);
                handler.serve(request);
            }
        } catch (Refusal refusal) {
            stopReading();
            host.fail(refusal);
        }
        if (!done) {
            // A rank that asks without reading the answers must not fill the daemon's memory.
            socket.onReadable(null);
            socket.whenWritten(() -> resume(handler));
        }
    }

    private void resume(Handler handler) {
        untakenBytes = 0;
        proceed(handler);
    }

    private void stopReading() {
        done = true;
        socket.onReadable(null);
    }
}
