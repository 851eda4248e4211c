package dev.muster.posix;

import dev.muster.core.Bytes;
import java.util.Arrays;
import java.util.List;

/** Memory for C functions, which is freed all together. One thread uses it at a time. */
public final class Memory implements AutoCloseable {
    private long[] blocks = new long[4];
    private int count;

    /** Returns the address of that many zero bytes, aligned for any type. */
    public long allocate(long bytes) {
        long address = Libc.CALLOC.call(Math.max(bytes, 1), 1);
        if (address == 0) {
            throw new OutOfMemoryError("no room for " + bytes + " bytes outside the heap");
        }
        if (count == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * count);
        }
        blocks[count++] = address;
        return address;
    }

    public long integer(int value) {
        long address = allocate(Integer.BYTES);
        Native.at(address, Integer.BYTES).putInt(0, value);
        return address;
    }

    public long longs(long... values) {
        long address = allocate((long) Long.BYTES * values.length);
        Native.at(address, Long.BYTES * values.length).asLongBuffer().put(values);
        return address;
    }

    /** Returns the address of a copy that ends in a zero byte. */
    public long string(Bytes text) {
        long address = allocate(text.length() + 1L);
        Native.write(address, text);
        return address;
    }

    public long string(String text) {
        return string(Bytes.utf8(text));
    }

    /** Returns the address of an array of strings that ends in a null pointer. */
    public long strings(List<Bytes> texts) {
        int length = 0;
        for (Bytes text : texts) {
            length = Math.addExact(length, text.length() + 1);
        }
        byte[] joined = new byte[length];
        long start = allocate(length);
        long[] table = new long[texts.size() + 1];
        int used = 0;
        for (int i = 0; i < texts.size(); i++) {
            table[i] = start + used;
            texts.get(i).copyTo(joined, used);
            used += texts.get(i).length() + 1;
        }
        Native.write(start, Bytes.wrap(joined));
        return longs(table);
    }

    @Override
    public void close() {
        while (count > 0) {
            Libc.FREE.call(blocks[--count]);
        }
    }
}
