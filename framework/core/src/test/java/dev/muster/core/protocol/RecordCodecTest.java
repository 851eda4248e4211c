package dev.muster.core.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
    private record Inner(long number, Optional<String> text) {}

    private record Outer(
            int signed,
            boolean flag,
            Bytes data,
            Duration time,
            Thread.State choice,
            List<Inner> items,
            Map<Integer, Ranges> ranges) {}

    private record Unfit(Object anything) {}

    private record UnfitItems(List<Unfit> items) {}

    private static final Outer MESSAGE = new Outer(
            -2,
            true,
            Bytes.latin1("\0\377"),
            Duration.ofMillis(1500),
            Thread.State.WAITING,
            List.of(new Inner(Long.MAX_VALUE, Optional.of("é")), new Inner(0, Optional.empty())),
            Map.of(7, Ranges.of(1, 2, 9)));

    @Test
    void aRecordComesBackEqual() {
        assertThat(RecordCodec.decode(Outer.class, RecordCodec.encode(MESSAGE))).isEqualTo(MESSAGE);
    }

    @Test
    void aMessageThatIsCutShortThrows() {
        Bytes whole = RecordCodec.encode(MESSAGE);
        for (int length = 0; length < whole.length(); length++) {
            Bytes part = whole.slice(0, length);
            assertThatThrownBy(() -> RecordCodec.decode(Outer.class, part))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void aComponentWithNoCodecIsNamed() {
        assertThatThrownBy(() -> RecordCodec.encode(new Unfit(""))).hasMessageContaining("java.lang.Object");
        assertThatThrownBy(() -> RecordCodec.encode(new UnfitItems(List.of(new Unfit("")))))
                .hasMessageContaining("java.lang.Object");
    }
}
