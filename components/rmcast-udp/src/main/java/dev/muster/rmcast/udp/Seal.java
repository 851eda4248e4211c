package dev.muster.rmcast.udp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Bytes;
import java.net.Inet4Address;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Authenticates datagrams with HMAC-SHA256, cut to 128 bits, under a key that serves nothing else. */
final class Seal {
    static final int BYTES = 16;
    private static final String ALGORITHM = "HmacSHA256";

    private final Mac mac;
    private final Inet4Address group;

    Seal(Bytes jobKey, int job) {
        Mac derive = keyed(jobKey.toArray());
        mac = keyed(derive.doFinal(("rmcast.udp.1 key " + job).getBytes(UTF_8)));
        byte[] place = derive.doFinal(("rmcast.udp.1 group " + job).getBytes(UTF_8));
        group = Inet4Address.ofLiteral("239.192." + Byte.toUnsignedInt(place[0]) + "." + Byte.toUnsignedInt(place[1]));
    }

    /** A group that other jobs are unlikely to have, so that the network spares the ranks their traffic. */
    Inet4Address group() {
        return group;
    }

    Bytes close(Bytes content) {
        Bytes flat = content.flat();
        return flat.concat(Bytes.wrap(code(flat)));
    }

    /** Returns the content, unless the datagram is not this job's or has been changed. */
    Optional<Bytes> open(Bytes datagram) {
        int length = datagram.length() - BYTES;
        if (length < 0) {
            return Optional.empty();
        }
        Bytes content = datagram.slice(0, length);
        return MessageDigest.isEqual(code(content), datagram.slice(length).toArray())
                ? Optional.of(content)
                : Optional.empty();
    }

    private byte[] code(Bytes content) {
        mac.update(content.asBuffer());
        return Arrays.copyOf(mac.doFinal(), BYTES);
    }

    private static Mac keyed(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }
}
