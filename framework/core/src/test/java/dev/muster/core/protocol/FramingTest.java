package dev.muster.core.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
    private static final int LIMIT = 300;
    private static final List<Bytes> MESSAGES =
            Stream.of("one", "", "x".repeat(LIMIT), "").map(Bytes::utf8).toList();
    private static final Bytes STREAM =
            Bytes.join(MESSAGES.stream().map(Framing::frame).toList());

    private final Framing framing = new Framing(LIMIT);

    private static ReadableByteChannel channel(Bytes content) {
        return Channels.newChannel(new ByteArrayInputStream(content.toArray()));
    }

    @Test
    void theLengthGoesFirstAsReleasedClientsExpect() {
        assertThat(Framing.frame(Bytes.utf8("x".repeat(258))).toArray())
                .hasSize(262)
                .startsWith(0, 0, 1, 2, 'x');
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 7, 11, 1000})
    void messagesSurviveAnyCuts(int piece) throws IOException {
        List<Bytes> received = new ArrayList<>();
        for (int at = 0; at < STREAM.length(); at += piece) {
            ByteBuffer input =
                    STREAM.slice(at, Math.min(at + piece, STREAM.length())).asBuffer();
            for (Bytes message; (message = framing.next(input)) != null; ) {
                received.add(message);
            }
        }
        assertThat(received).isEqualTo(MESSAGES);
    }

    @Test
    void aBlockingReaderLeavesWhatFollows() throws IOException {
        ByteArrayInputStream in =
                new ByteArrayInputStream(STREAM.concat(Bytes.utf8("rest")).toArray());
        for (Bytes message : MESSAGES) {
            assertThat(framing.read(Channels.newChannel(in))).isEqualTo(message);
        }
        assertThat(in).hasContent("rest");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 4, 6})
    void aStreamThatEndsEarlyGivesNoMessage(int length) {
        assertThatThrownBy(() -> framing.read(channel(STREAM.slice(0, length)))).isInstanceOf(EOFException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {LIMIT + 1, -1})
    void aLengthOverTheLimitIsAnError(int length) {
        Bytes header = Bytes.wrap(ByteBuffer.allocate(4).putInt(length).array());
        assertThatThrownBy(() -> framing.next(header.asBuffer()))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("over the limit of 300");
        assertThatThrownBy(() -> new Framing(LIMIT).read(channel(header))).isInstanceOf(ProtocolException.class);
    }
}
