package dev.muster.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An immutable run of bytes. Arguments, variables, streams and messages are these from end to end. */
public final class Bytes {
    public static final Bytes EMPTY = wrap(new byte[0]);

    private final byte[] array;
    private final int offset;
    private final int length;

    private Bytes(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /** Takes over the array, which must not change afterwards. */
    public static Bytes wrap(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    public static Bytes utf8(String text) {
        return wrap(text.getBytes(UTF_8));
    }

    /** The inverse of {@link #toLatin1}. */
    public static Bytes latin1(String text) {
        return wrap(text.getBytes(ISO_8859_1));
    }

    public static Bytes join(List<Bytes> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        int total = 0;
        for (Bytes part : parts) {
            total = Math.addExact(total, part.length);
        }
        byte[] joined = new byte[total];
        int at = 0;
        for (Bytes part : parts) {
            part.copyTo(joined, at);
            at += part.length;
        }
        return wrap(joined);
    }

    public Bytes concat(Bytes tail) {
        return isEmpty() ? tail : join(List.of(this, tail));
    }

    public int length() {
        return length;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    public byte at(int index) {
        return array[offset + Objects.checkIndex(index, length)];
    }

    public boolean endsWith(char ascii) {
        return length > 0 && at(length - 1) == ascii;
    }

    /** A view that shares this one's memory. */
    public Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        return new Bytes(array, offset + from, to - from);
    }

    public Bytes slice(int from) {
        return slice(from, length);
    }

    /** Returns the first position of the character at or after {@code from}, or -1. */
    public int indexOf(char ascii, int from) {
        for (int i = Math.max(from, 0); i < length; i++) {
            if (array[offset + i] == ascii) {
                return i;
            }
        }
        return -1;
    }

    public int lastIndexOf(char ascii) {
        for (int i = offset + length - 1; i >= offset; i--) {
            if (array[i] == ascii) {
                return i - offset;
            }
        }
        return -1;
    }

    public void copyTo(byte[] target, int at) {
        System.arraycopy(array, offset, target, at, length);
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    /** A read-only view. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(array, offset, length).slice().asReadOnlyBuffer();
    }

    /** One character per byte: lets string code work on bytes without changing any. */
    public String toLatin1() {
        return new String(array, offset, length, ISO_8859_1);
    }

    /** The bytes as UTF-8 text, for people to read. */
    @Override
    public String toString() {
        return new String(array, offset, length, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that
                && Arrays.equals(array, offset, offset + length, that.array, that.offset, that.offset + that.length);
    }

    @Override
    public int hashCode() {
        return asBuffer().hashCode();
    }
}
