package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireTest {
    @Property(seed = "1", tries = 200)
    void readsBackWhatWasWritten(
            @ForAll List<Long> numbers, @ForAll boolean flag, @ForAll byte[] data, @ForAll TimeUnit unit) {
        WireReader in = new WireReader(new WireWriter()
                .list(numbers, WireWriter::number)
                .flag(flag)
                .bytes(Bytes.wrap(data))
                .choice(unit)
                .text("größe 😀")
                .rest(Bytes.wrap(data))
                .toBytes());
        assertThat(in.list(WireReader::number)).isEqualTo(numbers);
        assertThat(in.flag()).isEqualTo(flag);
        assertThat(in.bytes().toArray()).isEqualTo(data);
        assertThat(in.choice(TimeUnit.class)).isEqualTo(unit);
        assertThat(in.text()).isEqualTo("größe 😀");
        assertThat(in.rest().toArray()).isEqualTo(data);
        assertThat(in.rest()).isEqualTo(Bytes.EMPTY);
    }

    @ParameterizedTest
    @CsvSource({"0,1", "127,1", "128,2", "16383,2", "16384,3", "-1,10"})
    void smallNumbersTakeLittleRoom(long number, int length) {
        assertThat(new WireWriter().number(number).toBytes().length()).isEqualTo(length);
    }

    @Test
    void aMessageCutAnywhereThrows() {
        Bytes message = new WireWriter()
                .list(List.of("a", "b".repeat(200)), WireWriter::text)
                .toBytes();
        for (int length = 0; length < message.length(); length++) {
            WireReader in = new WireReader(message.slice(0, length));
            assertThatThrownBy(() -> in.list(WireReader::text)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void aNumberTooLargeForAnIntegerThrows() {
        WireReader in = new WireReader(new WireWriter().number(1L << 31).toBytes());
        assertThatThrownBy(in::integer).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void writingOnLeavesEarlierBytesAsTheyWere() {
        WireWriter out = new WireWriter().rest(Bytes.utf8("first"));
        Bytes early = out.toBytes();
        out.text("short").text("long".repeat(100));
        assertThat(early).hasToString("first");
    }
}
