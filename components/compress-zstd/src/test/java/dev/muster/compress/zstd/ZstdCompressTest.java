package dev.muster.compress.zstd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.compress.Compress;
import dev.muster.testkit.CompressContract;
import java.io.IOException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ZstdCompressTest extends CompressContract {
    /** From {@code yes hello | head -100 | zstd}. */
    private static final String FRAME = "28b52ffd04586d00003068656c6c6f0a01004f529522ff258c8a";

    @Override
    protected Compress component() {
        return new ZstdCompress();
    }

    @Test
    void readsWhatTheZstdProgramWrote() throws IOException {
        assertThat(unpack(HexFormat.of().parseHex(FRAME + FRAME)))
                .asString(UTF_8)
                .isEqualTo("hello\n".repeat(200));
    }

    @Test
    void namesWhatIsNotZstd() {
        assertThatThrownBy(() -> unpack("plain text".getBytes(UTF_8)))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("zstd: ");
    }
}
