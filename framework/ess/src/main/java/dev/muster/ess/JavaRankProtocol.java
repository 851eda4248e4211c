package dev.muster.ess;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.Framing;

/**
 * What a Java rank and its daemon say to each other. Each {@link Framing frame} holds a kind and that kind's fields. A program
 * may bundle any released library, so no number here ever changes, and fields are only added at the end.
 */
public final class JavaRankProtocol {
    /** Holds the socket's absolute path, or else why there is none. */
    public static final String VARIABLE = "MUSTER_JAVA_SOCKET";

    /** The daemon refuses a rank that speaks a later version. */
    public static final int VERSION = 1;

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

    private JavaRankProtocol() {}

    /** Begins a message, to which the caller adds the kind's fields. */
    public static WireWriter message(int kind) {
        return new WireWriter().number(kind);
    }

    /** Returns the bytes to write to the socket. */
    public static Bytes frame(WireWriter message) {
        return Framing.frame(message.toBytes()).flat();
    }
}
