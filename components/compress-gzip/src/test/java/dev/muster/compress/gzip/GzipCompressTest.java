package dev.muster.compress.gzip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.compress.Compress;
import dev.muster.testkit.CompressContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GzipCompressTest extends CompressContract {
    @Override
    protected Compress component() {
        return new GzipCompress();
    }

    @Test
    void theGzipProgramReadsIt(@TempDir Path folder) throws IOException {
        Path packed = Files.write(folder.resolve("state"), pack("hello\n".getBytes(UTF_8)));
        Process gzip =
                new ProcessBuilder("gzip", "-d").redirectInput(packed.toFile()).start();
        assertThat(gzip.getInputStream()).hasContent("hello\n");
    }
}
