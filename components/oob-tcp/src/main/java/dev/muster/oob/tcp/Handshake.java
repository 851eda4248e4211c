package dev.muster.oob.tcp;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.WireWriter;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * One side's part in proving that both know the secret. Every message has a fixed size.
 *
 * <pre>
 * dialler:  greeting (magic, version, name, nonce)
 * listener: greeting, proof
 * dialler:  proof, on just one of the connections that it tried
 * listener: a {@link Verdict}
 * </pre>
 *
 * A proof is the HMAC of its sender's role, both greetings, and the address and port that were dialled. The role stops
 * a proof from being reflected, and the address stops a process at a wrong address from relaying to the right one.
 */
final class Handshake {
    enum Role {
        DIALLER,
        LISTENER
    }

    private static final String ALGORITHM = "HmacSHA256";
    private static final Bytes MAGIC_AND_VERSION = Bytes.latin1("MUSTER01");
    private static final int NONCE_BYTES = 32;

    static final int GREETING_BYTES = MAGIC_AND_VERSION.length() + 3 * Integer.BYTES + NONCE_BYTES;
    static final int PROOF_BYTES = 32;

    private final Role role;
    private final Bytes secret;
    private final InetSocketAddress dialled;
    private final Bytes greeting;
    private Bytes heard = Bytes.EMPTY;

    Handshake(Role role, Node node, Bytes secret, InetSocketAddress dialled) {
        this.role = role;
        this.secret = secret;
        this.dialled = dialled;
        ProcessName self = node.self();
        byte[] bytes = new byte[GREETING_BYTES];
        ByteBuffer.wrap(bytes)
                .put(MAGIC_AND_VERSION.asBuffer())
                .putInt(self.job())
                .putInt(self.rank())
                .putInt(self.epoch())
                .put(node.random(NONCE_BYTES).asBuffer());
        greeting = Bytes.wrap(bytes);
    }

    /** The first HMAC takes tens of milliseconds, which another thread can spend while the loop works. */
    static void loadCryptography() {
        hmac(MAGIC_AND_VERSION, Bytes.EMPTY);
    }

    Bytes greeting() {
        return greeting;
    }

    /** How many bytes of the other side's greeting and proof are still to come. */
    int missing() {
        return GREETING_BYTES + PROOF_BYTES - heard.length();
    }

    boolean isGreeted() {
        return heard.length() >= GREETING_BYTES;
    }

    /** Takes at most {@link #missing} bytes, and throws at the first one that cannot start a greeting. */
    void hear(ByteBuffer input) throws ProtocolException {
        byte[] bytes = new byte[input.remaining()];
        input.get(bytes);
        heard = heard.concat(Bytes.wrap(bytes));
        int checked = Math.min(heard.length(), MAGIC_AND_VERSION.length());
        if (!heard.slice(0, checked).equals(MAGIC_AND_VERSION.slice(0, checked))) {
            throw new ProtocolException("another program, or another version of Muster, is there");
        }
    }

    /** This side's proof, once it is greeted. */
    Bytes proof() {
        return Bytes.wrap(proofBy(role));
    }

    /** Checks the other side's proof, once nothing is missing, and only then reads its name. */
    ProcessName provenPeer() throws ProtocolException {
        byte[] expected = proofBy(role == Role.DIALLER ? Role.LISTENER : Role.DIALLER);
        if (!MessageDigest.isEqual(expected, heard.slice(GREETING_BYTES).toArray())) {
            throw new ProtocolException("the process there does not prove that it belongs to this run");
        }
        ByteBuffer name = heard.slice(MAGIC_AND_VERSION.length()).asBuffer();
        return new ProcessName(name.getInt(), name.getInt(), name.getInt());
    }

    private byte[] proofBy(Role prover) {
        Bytes theirs = heard.slice(0, GREETING_BYTES);
        WireWriter transcript = new WireWriter()
                .choice(prover)
                .bytes(role == Role.DIALLER ? greeting : theirs)
                .bytes(role == Role.DIALLER ? theirs : greeting)
                .bytes(Bytes.wrap(dialled.getAddress().getAddress()))
                .number(dialled.getPort());
        return hmac(secret, transcript.toBytes());
    }

    private static byte[] hmac(Bytes key, Bytes message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.toArray(), ALGORITHM));
            return mac.doFinal(message.toArray());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM, e);
        }
    }
}
