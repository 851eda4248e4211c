package dev.muster.ess.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.Framing;

/** A rank's side of the protocol that {@code JavaRankProtocol}, in pmi-java, describes. Its numbers never change. */
final class DaemonProtocol {
    /** Holds the socket's absolute path, or else why there is none. */
    static final String VARIABLE = "MUSTER_JAVA_SOCKET";

    static final int VERSION = 1;

    /** An answer may hold the contact of every rank. */
    static final int MAX_ANSWER_BYTES = 1 << 30;

    static final int HELLO = 1;
    static final int CONTACT = 2;
    static final int ABORT = 3;
    static final int FINALIZE = 4;
    static final int REFUSED = 5;
    static final int LOST = 6;

    private DaemonProtocol() {}

    static WireWriter message(int kind) {
        return new WireWriter().number(kind);
    }

    static Bytes frame(WireWriter message) {
        return Framing.frame(message.toBytes()).flat();
    }
}
