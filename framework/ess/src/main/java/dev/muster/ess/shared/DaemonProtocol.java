package dev.muster.ess.shared;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.Framing;

/**
 * What ess-daemon and pmi-java say to each other. Each {@link Framing frame} holds a kind and that kind's fields. An
 * application may bring an older library than the daemon's, so fields are only ever added at the end.
 */
public final class DaemonProtocol {
    /** Holds the socket's absolute path, or else why there is none. */
    public static final String VARIABLE = "MUSTER_JAVA_SOCKET";

    public static final int VERSION = 1;
    public static final int MAX_REQUEST_BYTES = 64 << 10;

    /** An answer may hold the contact of every rank. */
    public static final int MAX_ANSWER_BYTES = 1 << 30;

    /** From the rank: its version and its rank. The answer: the namespace, the key, and the settings. */
    public static final int HELLO = 1;
    /** From the rank: its contact. The answer, once all have come: pairs of rank and contact. */
    public static final int CONTACT = 2;
    /** From the rank: a status and a message. The answer is empty. */
    public static final int ABORT = 3;
    /** The request and the answer are empty. */
    public static final int FINALIZE = 4;
    /** In place of any answer: a problem and a remedy. */
    public static final int REFUSED = 5;
    /** From the daemon, unasked: ranks that are lost while the job goes on, and why. */
    public static final int LOST = 6;

    private DaemonProtocol() {}

    public static WireWriter message(int kind) {
        return new WireWriter().number(kind);
    }

    public static Bytes frame(WireWriter message) {
        return Framing.frame(message.toBytes()).flat();
    }
}
