package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Bytes held by reference behave as their copy does. */
class ChainTest {
    @Property(seed = "1", tries = 200)
    void aChainOfChainsReadsLikeItsCopy(@ForAll List<List<byte[]>> pieces, @ForAll Random random) {
        List<Bytes> inner = pieces.stream()
                .limit(6)
                .map(group ->
                        Bytes.chain(group.stream().limit(6).map(Bytes::wrap).toList()))
                .toList();
        Bytes chain = Bytes.chain(inner);
        Bytes copy = Bytes.wrap(Bytes.join(inner).toArray());
        int from = random.nextInt(copy.length() + 1);
        int to = random.nextInt(from, copy.length() + 1);
        Bytes slice = chain.slice(from, to);
        assertThat(slice).isEqualTo(copy.slice(from, to)).hasSameHashCodeAs(copy.slice(from, to));
        assertThat(slice.toLatin1()).isEqualTo(copy.toLatin1().substring(from, to));
        assertThat(chain.indexOf('\0', from)).isEqualTo(copy.indexOf('\0', from));
        assertThat(chain.lastIndexOf('\0')).isEqualTo(copy.lastIndexOf('\0'));
    }

    @Test
    void aLargePayloadPassesThroughNestedMessagesUncopied() {
        Bytes payload = Bytes.wrap(new byte[10_000]);
        Bytes inner = new WireWriter().text("before").bytes(payload).number(7).toBytes();
        WireReader outer = new WireReader(new WireWriter().number(1).rest(inner).toBytes());
        assertThat(outer.number()).isEqualTo(1);
        WireReader in = new WireReader(outer.rest());
        assertThat(in.text()).isEqualTo("before");
        assertThat(in.bytes()).isSameAs(payload);
        assertThat(in.number()).isEqualTo(7);
    }

    @Property(seed = "1", tries = 100)
    void aPackedListSurvivesBeingPassedOn(@ForAll List<Long> numbers) {
        List<Long> passed = numbers;
        for (int hop = 0; hop < 2; hop++) {
            Bytes message = PackedList.write(new WireWriter(), passed, WireWriter::number)
                    .toBytes();
            passed = PackedList.read(new WireReader(message), WireReader::number);
            assertThat(passed).containsExactlyElementsOf(numbers);
        }
    }
}
