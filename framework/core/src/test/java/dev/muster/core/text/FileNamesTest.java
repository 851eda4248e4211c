package dev.muster.core.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileNamesTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "61", "ff", "61e9622f", "c3a9c3", "efbfbd", "f09f9280ff", "edb280", "f09f92"})
    void keepsEveryByte(String hex) {
        byte[] name = HexFormat.of().parseHex(hex);
        assertThat(FileNames.encode(FileNames.decode(name))).isEqualTo(name);
    }

    @Test
    void aTextFileIsFoundUnderAnyName(@TempDir Path folder) throws IOException {
        String name = folder + "/" + FileNames.decode(new byte[] {'h', ' ', '%', (byte) 0xE9});
        assertThatThrownBy(() -> TextFile.read("hostfile", name)).hasMessageContaining("No such file");
        Files.writeString(FileNames.path(name), "a\n");
        assertThat(TextFile.read("hostfile", name))
                .extracting(TextFile.Line::text)
                .containsExactly("a");
    }
}
