package dev.muster.compress.none;

import dev.muster.compress.Compress;
import dev.muster.testkit.CompressContract;

class NoCompressTest extends CompressContract {
    @Override
    protected Compress component() {
        return new NoCompress();
    }
}
