package dev.muster.compress.gzip;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The format of RFC 1952, from the JDK. */
@Provides(framework = Compress.FRAMEWORK, name = "gzip", priority = 10)
public final class GzipCompress implements Compress {
    private static final Parameter<Integer> LEVEL =
            Parameter.integer("compress_gzip_level", 1, 1, 9, "From 1, the quickest, to 9, the smallest");
    private static final int BUFFER_BYTES = 64 << 10;

    private static final class Output extends GZIPOutputStream {
        Output(OutputStream packed, int level) throws IOException {
            super(packed, BUFFER_BYTES);
            def.setLevel(level);
        }
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(LEVEL);
    }

    @Override
    public String name() {
        return "gzip";
    }

    @Override
    public OutputStream pack(Node node, OutputStream packed) throws IOException {
        return new Output(packed, node.get(LEVEL));
    }

    @Override
    public InputStream unpack(InputStream packed) throws IOException {
        return new GZIPInputStream(packed, BUFFER_BYTES);
    }
}
