package dev.muster.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
    private static Environment of(String... entries) {
        return Environment.of(Stream.of(entries).map(Bytes::latin1).toList());
    }

    @Property(seed = "1", tries = 200)
    void keepsAnyBytesInOrderAcrossTheWire(@ForAll byte[] value) {
        List<Bytes> entries = List.of(
                Bytes.latin1("Z\u00FF=").concat(Bytes.wrap(value)),
                Bytes.latin1("BASH_FUNC_f%%=() { a=b\n}"),
                Bytes.latin1("A="));
        WireWriter out = new WireWriter();
        Environment.of(entries).write(out);
        assertThat(Environment.read(new WireReader(out.toBytes())).entries()).isEqualTo(entries);
    }

    @Test
    void theFirstOfTwoWinsAsWithGetenvAndEntriesWithoutANameGo() {
        assertThat(of("A=1", "junk", "=x", "A=2").entries()).containsExactly(Bytes.utf8("A=1"));
    }

    @Test
    void anEmptyValueIsSetButHasNoText() {
        Environment environment = of("A=").setIfAbsent("A", "default").setIfAbsent("B", "default");
        assertThat(environment.bytes("A")).isEqualTo(Bytes.EMPTY);
        assertThat(environment.text("A")).isEmpty();
        assertThat(environment.text("B")).contains("default");
        assertThat(environment.bytes("C")).isNull();
    }

    @Test
    void changingACopyLeavesTheOriginal() {
        Environment original = of("A=1", "B=2");
        Environment copy = original.copy().set("A", 7).removeIf("B"::equals).setAll(of("C=3"));
        assertThat(copy.entries()).hasToString("[A=7, C=3]");
        assertThat(original.entries()).hasToString("[A=1, B=2]");
    }
}
