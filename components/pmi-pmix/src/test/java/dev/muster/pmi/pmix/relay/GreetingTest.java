package dev.muster.pmi.pmix.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;

class GreetingTest {
    private static final String BODY = "native\0" + "\0\0\0\0" + "\0" + "job\0" + "\0\0\0\7" + "4.2.2\0v41\0\1hash\0";

    private static Bytes message(String body) {
        ByteBuffer header = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
        return Bytes.wrap(header.putInt(8, body.length()).array()).concat(Bytes.latin1(body));
    }

    private static Bytes passedOn(Bytes sent) {
        return new Greeting(sent, "job").withoutSpareByte();
    }

    @Test
    void dropsTheSpareByteOfAnOlderClient() {
        assertThat(passedOn(message(BODY + "\0"))).isEqualTo(message(BODY));
    }

    @Test
    void leavesAloneOneThatHasNoneOrHasKeysOrIsCutShort() {
        assertThat(passedOn(message(BODY))).isEqualTo(message(BODY));
        Bytes withKeys = message(BODY + "\0keys\0");
        for (int length = 0; length <= withKeys.length(); length++) {
            assertThat(passedOn(withKeys.slice(0, length))).isEqualTo(withKeys.slice(0, length));
        }
    }
}
