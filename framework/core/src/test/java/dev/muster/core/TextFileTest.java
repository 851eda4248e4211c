package dev.muster.core;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
    @TempDir
    Path folder;

    private String save(byte[] content) throws IOException {
        return Files.write(folder.resolve("hosts"), content).toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=2\n\n# note\nb\n",
                "\uFEFFa slots=2\r\n\r\n# note\r\nb",
                "a slots=2\r\r# note\rb\r",
                "\ta\u00A0slots=2 \n \t\n  # note\nb\u00A0\n\n"
            })
    void readsTheSameHoweverItWasSaved(String content) throws IOException {
        String file = save(content.getBytes(UTF_8));
        assertThat(TextFile.read("hostfile", file))
                .containsExactly(new TextFile.Line(file, 1, "a slots=2"), new TextFile.Line(file, 4, "b"));
    }

    @Test
    void aLineDropsItsCommentAndNamesItsPlace() {
        TextFile.Line line = new TextFile.Line("hosts", 3, "a # spare");
        assertThat(line.uncommented()).isEqualTo("a");
        assertThat(line.refusal("bad", "Mend it.")).hasMessage("hosts, line 3: bad\nMend it.");
    }

    private static void assertRefused(String file, String why) {
        assertThatThrownBy(() -> TextFile.read("hostfile", file))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("hostfile", file, why);
    }

    @Test
    void refusesAMissingFileAndAFolder() {
        assertRefused(folder.resolve("missing").toString(), "cannot read");
        assertRefused(folder.toString(), "cannot read");
    }

    @Test
    void refusesUtf16() throws IOException {
        assertRefused(save("node1\n".getBytes(UTF_16)), "not UTF-8");
    }

    @Test
    void refusesAFileOverTheLimit() throws IOException {
        String file = save(new byte[0]);
        try (RandomAccessFile sparse = new RandomAccessFile(file, "rw")) {
            sparse.setLength(TextFile.MAX_BYTES + 1L);
        }
        assertRefused(file, "larger than the limit");
    }
}
