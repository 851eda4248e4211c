package dev.muster.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BytesTest {
    /** The content as a slice of something longer, so that a forgotten offset shows. */
    private static Bytes padded(byte[] content) {
        Bytes padding = Bytes.utf8("==");
        return Bytes.join(List.of(padding, Bytes.wrap(content), padding)).slice(2, 2 + content.length);
    }

    @Property(seed = "1", tries = 200)
    void aSliceBehavesLikeItsOwnCopy(@ForAll byte[] content) {
        Bytes slice = padded(content);
        assertThat(slice).isEqualTo(Bytes.wrap(content)).hasSameHashCodeAs(Bytes.wrap(content));
        assertThat(slice.toArray()).isEqualTo(content);
        assertThat(slice.asBuffer()).isEqualTo(ByteBuffer.wrap(content));
        assertThat(Bytes.latin1(slice.toLatin1())).isEqualTo(slice);
    }

    @Property(seed = "1", tries = 200)
    void searchesLikeAString(@ForAll List<Boolean> marks, @ForAll @IntRange(min = -3, max = 20) int from) {
        String text = marks.stream().map(mark -> mark ? "=" : "x").collect(Collectors.joining());
        Bytes bytes = padded(text.getBytes(UTF_8));
        assertThat(bytes.indexOf('=', from)).isEqualTo(text.indexOf('=', from));
        assertThat(bytes.lastIndexOf('=')).isEqualTo(text.lastIndexOf('='));
        assertThat(bytes.endsWith('=')).isEqualTo(text.endsWith("="));
    }

    @Property(seed = "1", tries = 200)
    void slicingUndoesConcatenation(@ForAll byte[] head, @ForAll byte[] tail) {
        Bytes both = padded(head).concat(padded(tail));
        assertThat(both.slice(0, head.length).toArray()).isEqualTo(head);
        assertThat(both.slice(head.length).toArray()).isEqualTo(tail);
    }

    @Test
    void aSliceGivesNoWayToItsSurroundings() {
        Bytes slice = padded(new byte[3]);
        assertThatThrownBy(() -> slice.at(3)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> slice.slice(1, 4)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(slice.asBuffer().capacity()).isEqualTo(3);
        assertThat(slice.asBuffer().isReadOnly()).isTrue();
    }
}
