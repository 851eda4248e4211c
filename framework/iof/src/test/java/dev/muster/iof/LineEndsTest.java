package dev.muster.iof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LineEndsTest {
    /** Newlines, and the bytes that a search by arithmetic could take for them. */
    @Provide
    Arbitrary<List<String>> outputs() {
        return Arbitraries.strings()
                .withChars('\n', '\t', '\013', '\0', '\u008a', '\u0080', '\u00ff', 'x')
                .ofMaxLength(70)
                .list()
                .ofMaxSize(5);
    }

    @Property(seed = "1")
    void findsWhatAPlainSearchFindsWhateverCameBefore(@ForAll("outputs") List<String> outputs) {
        LineEnds lines = new LineEnds();
        for (String text : outputs) {
            int cut = text.length() / 3;
            lines.find(Bytes.chain(List.of(Bytes.latin1(text.substring(0, cut)), Bytes.latin1(text.substring(cut)))));

            assertThat(Arrays.copyOf(lines.ends(), lines.count()))
                    .isEqualTo(IntStream.rangeClosed(1, text.length())
                            .filter(end -> end == text.length() || text.charAt(end - 1) == '\n')
                            .toArray());
            assertThat(new String(lines.text(), 0, text.length(), ISO_8859_1)).isEqualTo(text);
        }
    }
}
