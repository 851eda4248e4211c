package dev.muster.pmi.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.pmi.PmiHost;
import java.util.Map;

/** A rank on its {@code PMI_FD} socket, from its greeting until it finalizes. A {@link Refusal} fails the job. */
public abstract class Client {
    public static final int MAX_REQUEST_BYTES = 64 << 10;
    static final String REMEDY = "Check that only the MPI library writes to descriptor 3, which is PMI_FD.";
    private static final int MAX_UNTAKEN_BYTES = 64 << 10;
    private static final int MAX_SHOWN_BYTES = 80;

    protected final PmiHost host;
    protected final World world;
    protected final int rank;
    private final String protocol;
    private final Conduit socket;
    private Bytes unread = Bytes.EMPTY;
    private int untakenBytes;
    private int nameRequests;
    private boolean done;

    protected Client(String protocol, PmiHost host, World world, int rank, Conduit socket) {
        this.protocol = protocol;
        this.host = host;
        this.world = world;
        this.rank = rank;
        this.socket = socket;
    }

    /** Returns the length of the first request with its framing, or -1 if that is not known yet. */
    protected abstract int requestLength(Bytes input);

    /** Acts on one request, with its framing, one character per byte. */
    protected abstract void serve(String request);

    protected final void begin(String answerToGreeting) {
        host.initialized(rank);
        send(answerToGreeting);
        socket.onReadable(this::read);
    }

    protected final void send(String reply) {
        untakenBytes += reply.length();
        socket.write(Bytes.latin1(reply));
    }

    protected final String worldName() {
        return world.nameFor(++nameRequests);
    }

    protected final void finish() {
        stopReading();
        host.finalized(rank);
    }

    protected final void abort(int status, String message) {
        stopReading();
        host.abort(rank, status, Bytes.latin1(message).toString());
    }

    protected final String required(Map<String, String> fields, String name, String request) {
        String value = fields.get(name);
        if (value == null) {
            throw malformed("without " + name + "=", request);
        }
        return value;
    }

    protected final int number(String text, String request) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw malformed("with no number where one belongs", request);
        }
    }

    protected final Refusal malformed(String fault, String request) {
        StringBuilder shown = new StringBuilder();
        for (int i = 0; i < Math.min(request.length(), MAX_SHOWN_BYTES); i++) {
            char next = request.charAt(i);
            shown.append(next >= ' ' && next <= '~' ? next : '?');
        }
        shown.append(request.length() > MAX_SHOWN_BYTES ? "..." : "");
        return new Refusal("rank " + rank + " sent a " + protocol + " request " + fault + ": '" + shown + "'", REMEDY);
    }

    private void read() {
        Bytes more = socket.read();
        if (more == null) {
            stopReading();
        } else {
            unread = unread.concat(more);
            serveUnread();
        }
    }

    private void serveUnread() {
        try {
            while (!done && untakenBytes < MAX_UNTAKEN_BYTES) {
                int length = requestLength(unread);
                if ((length < 0 ? unread.length() : length) > MAX_REQUEST_BYTES) {
                    throw malformed("over the limit of " + (MAX_REQUEST_BYTES >> 10) + " KiB", unread.toLatin1());
                }
                if (length < 0 || length > unread.length()) {
                    return;
                }
                String request = unread.slice(0, length).toLatin1();
                unread = unread.slice(length);
                serve(request);
            }
        } catch (Refusal refusal) {
            stopReading();
            host.fail(refusal);
        }
        if (!done) {
            // A rank that asks without reading the answers must not fill the daemon's memory.
            socket.onReadable(null);
            socket.whenWritten(this::resume);
        }
    }

    private void resume() {
        untakenBytes = 0;
        socket.onReadable(this::read);
        serveUnread();
    }

    private void stopReading() {
        done = true;
        socket.onReadable(null);
    }
}
