package dev.muster.compress.none;

import dev.muster.compress.Compress;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import java.io.InputStream;
import java.io.OutputStream;

/** Leaves files as they are, which is quickest on a fast disk. */
@Provides(framework = Compress.FRAMEWORK, name = Compress.NONE, priority = 50)
public final class NoCompress implements Compress {
    @Override
    public String name() {
        return NONE;
    }

    @Override
    public OutputStream pack(Node node, OutputStream packed) {
        return packed;
    }

    @Override
    public InputStream unpack(InputStream packed) {
        return packed;
    }
}
