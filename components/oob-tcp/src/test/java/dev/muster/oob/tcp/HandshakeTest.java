package dev.muster.oob.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.ProcessName;
import dev.muster.oob.tcp.Handshake.Role;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private static final int PORT = 5000;

    private static Handshake side(Role role, int index, int port) {
        InetSocketAddress dialled = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return new Handshake(role, new TestNode(index, new VirtualLoop()), Bytes.utf8("secret"), dialled);
    }

    private static Bytes answer(Handshake listener, Handshake dialler) throws ProtocolException {
        listener.hear(dialler.greeting().asBuffer());
        return listener.greeting().concat(listener.proof());
    }

    @Test
    void eachSideLearnsTheOthersName() throws ProtocolException {
        Handshake dialler = side(Role.DIALLER, 1, PORT);
        Handshake listener = side(Role.LISTENER, 2, PORT);
        dialler.hear(answer(listener, dialler).asBuffer());
        listener.hear(dialler.proof().asBuffer());
        assertThat(dialler.provenPeer()).isEqualTo(ProcessName.daemon(2));
        assertThat(listener.provenPeer()).isEqualTo(ProcessName.daemon(1));
    }

    @Test
    void aWrongFirstByteIsEnough() {
        assertThatThrownBy(
                        () -> side(Role.LISTENER, 2, PORT).hear(Bytes.utf8("G").asBuffer()))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void anyChangedByteFails() throws ProtocolException {
        for (int i = 0; i < Handshake.GREETING_BYTES + Handshake.PROOF_BYTES; i++) {
            Handshake dialler = side(Role.DIALLER, 1, PORT);
            byte[] answer = answer(side(Role.LISTENER, 2, PORT), dialler).toArray();
            answer[i] ^= 1;
            assertThatThrownBy(() -> {
                        dialler.hear(ByteBuffer.wrap(answer));
                        dialler.provenPeer();
                    })
                    .isInstanceOf(ProtocolException.class);
        }
    }

    @Test
    void aListenersOwnProofDoesNotPass() throws ProtocolException {
        Handshake listener = side(Role.LISTENER, 2, PORT);
        listener.hear(listener.greeting().asBuffer());
        listener.hear(listener.proof().asBuffer());
        assertThatThrownBy(listener::provenPeer).isInstanceOf(ProtocolException.class);
    }

    @Test
    void anAnswerMadeAtAnotherPortDoesNotPass() throws ProtocolException {
        Handshake dialler = side(Role.DIALLER, 1, PORT);
        dialler.hear(answer(side(Role.LISTENER, 2, PORT + 1), dialler).asBuffer());
        assertThatThrownBy(dialler::provenPeer).isInstanceOf(ProtocolException.class);
    }
}
