package dev.muster.compress.zstd;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;

/** Reads zstd frames. One thread uses it. */
final class ZstdInput extends InputStream {
    private final long context = Zstd.CREATE_UNPACKER.create();
    private final Arena arena = Arena.ofConfined();
    private final Window in = new Window(arena);
    private final Window out = new Window(arena);
    private final byte[] buffer = new byte[Window.CAPACITY];
    private final InputStream packed;
    private boolean betweenFrames;

    ZstdInput(InputStream packed) throws IOException {
        this.packed = packed;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        out.reset(Math.min(length, Window.CAPACITY));
        while (length > 0 && out.position() == 0) {
            boolean ended = false;
            if (in.isUsedUp()) {
                int count = packed.read(buffer);
                ended = count < 0;
                in.fill(buffer, 0, Math.max(count, 0));
            }
            if (ended && betweenFrames) {
                return -1;
            }
            // Even without input, the library may have output left.
            betweenFrames = Zstd.UNPACK.checked(context, out.address(), in.address()) == 0;
            if (ended && !betweenFrames && out.position() == 0) {
                throw new EOFException("zstd: the data is cut short");
            }
        }
        return out.drain(bytes, offset);
    }

    @Override
    public void close() throws IOException {
        if (arena.scope().isAlive()) {
            try (arena;
                    packed) {
                Zstd.FREE_UNPACKER.call(context);
            }
        }
    }
}
