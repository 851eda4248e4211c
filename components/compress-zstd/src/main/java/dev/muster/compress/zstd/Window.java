package dev.muster.compress.zstd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A {@code ZSTD_inBuffer} or {@code ZSTD_outBuffer}, which are both a pointer, a size and a position, with its bytes. */
final class Window {
    static final int CAPACITY = 128 << 10;

    private static final long SIZE = 8;
    private static final long POSITION = 16;

    private final MemorySegment data;
    private final MemorySegment struct;

    Window(Arena arena) {
        data = arena.allocate(CAPACITY);
        struct = arena.allocateFrom(JAVA_LONG, data.address(), 0, 0);
    }

    long address() {
        return struct.address();
    }

    int position() {
        return (int) struct.get(JAVA_LONG, POSITION);
    }

    boolean isUsedUp() {
        return position() == struct.get(JAVA_LONG, SIZE);
    }

    /** Offers the library room for this many bytes. */
    void reset(int size) {
        struct.set(JAVA_LONG, SIZE, size);
        struct.set(JAVA_LONG, POSITION, 0);
    }

    /** Offers the library these bytes. */
    void fill(byte[] bytes, int offset, int length) {
        MemorySegment.copy(bytes, offset, data, JAVA_BYTE, 0, length);
        reset(length);
    }

    /** Copies out what the library has written, and returns its length. */
    int drain(byte[] bytes, int offset) {
        MemorySegment.copy(data, JAVA_BYTE, 0, bytes, offset, position());
        return position();
    }
}
