package dev.muster.compress.zstd;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;

/** Writes one zstd frame. One thread uses it. */
final class ZstdOutput extends OutputStream {
    private static final int COMPRESSION_LEVEL = 100;
    private static final int CONTINUE = 0;
    private static final int END = 2;

    private final long context = Zstd.CREATE_PACKER.create();
    private final Arena arena = Arena.ofConfined();
    private final Window in = new Window(arena);
    private final Window out = new Window(arena);
    private final byte[] buffer = new byte[Window.CAPACITY];
    private final OutputStream packed;

    ZstdOutput(OutputStream packed, int level) throws IOException {
        this.packed = packed;
        Zstd.SET_PARAMETER.checked(context, COMPRESSION_LEVEL, level);
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int at = 0; at < length; at += Window.CAPACITY) {
            in.fill(bytes, offset + at, Math.min(Window.CAPACITY, length - at));
            while (!in.isUsedUp()) {
                step(CONTINUE);
            }
        }
    }

    /** Returns whether the library still holds bytes back. */
    private boolean step(int directive) throws IOException {
        out.reset(Window.CAPACITY);
        long held = Zstd.PACK.checked(context, out.address(), in.address(), directive);
        packed.write(buffer, 0, out.drain(buffer, 0));
        return held > 0;
    }

    @Override
    public void close() throws IOException {
        if (!arena.scope().isAlive()) {
            return;
        }
        try (arena;
                packed) {
            boolean more = true;
            while (more) {
                more = step(END);
            }
        } finally {
            Zstd.FREE_PACKER.call(context);
        }
    }
}
