package dev.muster.posix.io;

import dev.muster.core.Bytes;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.nio.ByteBuffer;

/** A buffer outside the heap for one read or write at a time. It lasts as long as the process. */
final class NativeBuffer {
    /** Each read becomes one message, and a short run handles its messages in the interpreter, so they should be few. */
    static final int BYTES = 512 << 10;

    final long address = new Memory().allocate(BYTES);
    private final ByteBuffer view = Native.at(address, BYTES);

    /** Copies in the start of the data, and returns how much that was. */
    int load(Bytes data) {
        int length = Math.min(data.length(), BYTES);
        data.slice(0, length).copyTo(view.clear());
        return length;
    }

    Bytes take(int length) {
        byte[] copy = new byte[length];
        view.get(0, copy);
        return Bytes.wrap(copy);
    }
}
