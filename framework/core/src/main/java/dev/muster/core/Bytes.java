package dev.muster.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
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

    /** If present, it holds the bytes instead of the array. */
    private final @Nullable Chain chain;

    private Bytes(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
        this.chain = null;
    }

    private Bytes(Chain chain) {
        this.array = EMPTY.array;
        this.offset = 0;
        this.length = chain.length();
        this.chain = chain;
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

    /** Like {@link #join}, but by reference: a large payload goes into many messages without being copied. */
    public static Bytes chain(List<Bytes> parts) {
        List<Bytes> filled = new ArrayList<>(parts);
        filled.removeIf(Bytes::isEmpty);
        return filled.isEmpty() ? EMPTY : filled.size() == 1 ? filled.getFirst() : new Bytes(new Chain(filled));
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
        Objects.checkIndex(index, length);
        return chain == null ? array[offset + index] : chain.at(index);
    }

    public boolean endsWith(char ascii) {
        return length > 0 && at(length - 1) == ascii;
    }

    /** A view that shares this one's memory. */
    public Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        if (to - from == length) {
            return this;
        }
        return from == to ? EMPTY : chain == null ? new Bytes(array, offset + from, to - from) : chain.slice(from, to);
    }

    public Bytes slice(int from) {
        return slice(from, length);
    }

    /** Returns the first position of the character at or after {@code from}, or -1. */
    public int indexOf(char ascii, int from) {
        if (chain != null) {
            for (int i = Math.max(from, 0); i < length; i++) {
                if (chain.at(i) == ascii) {
                    return i;
                }
            }
            return -1;
        }
        for (int i = Math.max(from, 0); i < length; i++) {
            if (array[offset + i] == ascii) {
                return i;
            }
        }
        return -1;
    }

    public int lastIndexOf(char ascii) {
        if (chain != null) {
            return flat().lastIndexOf(ascii);
        }
        for (int i = offset + length - 1; i >= offset; i--) {
            if (array[i] == ascii) {
                return i - offset;
            }
        }
        return -1;
    }

    public void copyTo(byte[] target, int at) {
        if (chain == null) {
            System.arraycopy(array, offset, target, at, length);
        } else {
            chain.copyTo(target, at);
        }
    }

    /** Puts them all into the buffer, at its position. */
    public void copyTo(ByteBuffer target) {
        if (chain == null) {
            target.put(array, offset, length);
        } else {
            chain.copyTo(target);
        }
    }

    public byte[] toArray() {
        byte[] copy = new byte[length];
        copyTo(copy, 0);
        return copy;
    }

    /** The same bytes in one piece of memory, where searching them is quickest. */
    public Bytes flat() {
        return chain == null ? this : wrap(toArray());
    }

    /** A read-only view. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(flat().array, offset, length).slice().asReadOnlyBuffer();
    }

    /** One character per byte: lets string code work on bytes without changing any. */
    public String toLatin1() {
        return new String(flat().array, offset, length, ISO_8859_1);
    }

    /** The bytes as UTF-8 text, for people to read. */
    @Override
    public String toString() {
        return new String(flat().array, offset, length, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that
                && length == that.length
                && Arrays.equals(
                        flat().array,
                        offset,
                        offset + length,
                        that.flat().array,
                        that.offset,
                        that.offset + that.length);
    }

    @Override
    public int hashCode() {
        return asBuffer().hashCode();
    }
}
