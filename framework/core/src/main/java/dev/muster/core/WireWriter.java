package dev.muster.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;

/** Builds a message that {@link WireReader} reads back in the same order. */
public final class WireWriter {
    /** Bytes from this length on are taken by reference. */
    private static final int WORTH_SHARING = 256;

    private final List<Bytes> parts = new ArrayList<>();
    private int partsLength;
    private int cut;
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
        if (value.length() >= WORTH_SHARING) {
            parts.add(Bytes.wrap(buffer).slice(cut, length));
            parts.add(value);
            partsLength += length - cut + value.length();
            cut = length;
            return this;
        }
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
        Bytes last = Bytes.wrap(buffer).slice(cut, length);
        if (parts.isEmpty()) {
            return last;
        }
        List<Bytes> all = new ArrayList<>(parts);
        all.add(last);
        return Bytes.chain(all);
    }

    /** How many bytes have been written. */
    public int length() {
        return partsLength + length - cut;
    }

    private void reserve(int count) {
        if (length + count > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, length + count));
        }
    }
}
