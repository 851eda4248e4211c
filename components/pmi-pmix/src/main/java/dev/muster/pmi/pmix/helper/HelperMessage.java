package dev.muster.pmi.pmix.helper;

import dev.muster.core.Bytes;
import dev.muster.core.protocol.Framing;
import dev.muster.core.protocol.RecordCodec;

/** What a daemon and its helper send each other. The daemon numbers the jobs. */
record HelperMessage(Kind kind, int job, Bytes body) {
    static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    enum Kind {
        /** From the daemon, ahead of a job's calls. */
        OPEN,
        CALL,
        /** The daemon's answer to the helper's last call. */
        RESULT,
        /** The same if the call was refused. The body is the text for the user. */
        REFUSAL,
        /** From the daemon after a job's last call, and then from the helper. */
        END,
        /** From the helper, in place of that, if it can serve no further job. */
        END_OF_SERVICE
    }

    HelperMessage(Kind kind, int job) {
        this(kind, job, Bytes.EMPTY);
    }

    static HelperMessage of(Bytes unframed) {
        return RecordCodec.decode(HelperMessage.class, unframed);
    }

    Bytes framed() {
        return Framing.frame(RecordCodec.encode(this));
    }
}
