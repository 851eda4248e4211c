package dev.muster.compress.zstd;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/** The format of RFC 8878, from the system's libzstd. */
@Provides(framework = Compress.FRAMEWORK, name = "zstd", priority = 20)
public final class ZstdCompress implements Compress {
    private static final Parameter<Integer> LEVEL =
            Parameter.integer("compress_zstd_level", 3, 1, 19, "From 1, the quickest, to 19, the smallest");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(LEVEL);
    }

    @Override
    public Optional<String> declines(Node node) {
        return Zstd.isInstalled() ? Optional.empty() : Optional.of(Zstd.MISSING);
    }

    @Override
    public String name() {
        return "zstd";
    }

    @Override
    public OutputStream pack(Node node, OutputStream packed) throws IOException {
        return new ZstdOutput(packed, node.get(LEVEL));
    }

    @Override
    public InputStream unpack(InputStream packed) throws IOException {
        return new ZstdInput(packed);
    }
}
