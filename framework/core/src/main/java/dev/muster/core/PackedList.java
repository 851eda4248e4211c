package dev.muster.core;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A list that stays in its wire form, and decodes an item when asked for it. A daemon can take in, use and pass on a
 * list of all nodes at a cost that does not grow with them.
 */
public final class PackedList<T> extends AbstractList<T> implements RandomAccess {
    private static final int END_BYTES = 4;

    /** Where each item ends. */
    private final Bytes ends;

    private final Bytes items;
    private final Function<WireReader, T> readItem;

    private PackedList(Bytes ends, Bytes items, Function<WireReader, T> readItem) {
        this.ends = ends;
        this.items = items;
        this.readItem = readItem;
    }

    public static <T> List<T> read(WireReader in, Function<WireReader, T> readItem) {
        return new PackedList<>(in.bytes(), in.bytes(), readItem);
    }

    /** A list that came from {@link #read} is passed on by reference. */
    public static <T> WireWriter write(WireWriter out, List<T> list, BiConsumer<WireWriter, T> writeItem) {
        if (list instanceof PackedList<T> packed) {
            return out.bytes(packed.ends).bytes(packed.items);
        }
        ByteBuffer ends = ByteBuffer.allocate(END_BYTES * list.size());
        WireWriter items = new WireWriter();
        for (T item : list) {
            writeItem.accept(items, item);
            ends.putInt(items.length());
        }
        return out.bytes(Bytes.wrap(ends.array())).bytes(items.toBytes());
    }

    @Override
    public int size() {
        return ends.length() / END_BYTES;
    }

    @Override
    public T get(int index) {
        int start = Objects.checkIndex(index, size()) == 0 ? 0 : end(index - 1);
        return readItem.apply(new WireReader(items.slice(start, end(index))));
    }

    private int end(int index) {
        int end = 0;
        for (int i = END_BYTES * index; i < END_BYTES * (index + 1); i++) {
            end = end << 8 | (ends.at(i) & 0xFF);
        }
        return end;
    }
}
