package dev.muster.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;

/** Builds a message that {@link WireReader} reads back in the same order. */
public final class WireWriter {
    private byte[] buffer = new byte[64];
    private int length;

    /** Writes seven bits a byte, so small numbers that are not negative are cheapest. */
    public WireWriter number(long value) {
        reserve(10);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            buffer[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[length++] = (byte) rest;
        return this;
    }

    public WireWriter flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public WireWriter choice(Enum<?> value) {
        return text(value.name());
    }

    public WireWriter text(String value) {
        return bytes(Bytes.utf8(value));
    }

    public WireWriter bytes(Bytes value) {
        return number(value.length()).rest(value);
    }

    /** Ends the message with bytes that need no length. */
    public WireWriter rest(Bytes value) {
        reserve(value.length());
        value.copyTo(buffer, length);
        length += value.length();
        return this;
    }

    public <T> WireWriter list(Collection<T> items, BiConsumer<WireWriter, T> writeItem) {
        number(items.size());
        for (T item : items) {
            writeItem.accept(this, item);
        }
        return this;
    }

    public Bytes toBytes() {
        return Bytes.wrap(buffer).slice(0, length);
    }

    private void reserve(int count) {
        if (length + count > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, length + count));
        }
    }
}
