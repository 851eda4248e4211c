package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import java.net.ProtocolException;

/** The listener's last word in a handshake. A dialler sends no frame before it, so none is lost with a refusal. */
enum Verdict {
    ACCEPTED('A'),
    /** Another connection between the two is open, or about to be. */
    DUPLICATE('D'),
    /** The listener has reported the dialler as lost. */
    GIVEN_UP('G');

    private final byte code;

    Verdict(char code) {
        this.code = (byte) code;
    }

    static Verdict of(byte code) throws ProtocolException {
        for (Verdict verdict : values()) {
            if (verdict.code == code) {
                return verdict;
            }
        }
        throw new ProtocolException("the handshake ended with the unknown code " + code);
    }

    Bytes toBytes() {
        return Bytes.wrap(new byte[] {code});
    }
}
