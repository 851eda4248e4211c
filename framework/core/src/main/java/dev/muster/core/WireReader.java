package dev.muster.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads what a {@link WireWriter} wrote. A message that is cut short throws an unchecked exception. */
public final class WireReader {
    private final Bytes message;
    private int position;

    public WireReader(Bytes message) {
        this.message = message;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = message.at(position++);
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    public int integer() {
        return Math.toIntExact(number());
    }

    public boolean flag() {
        return number() != 0;
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        return Enum.valueOf(type, text());
    }

    public String text() {
        return bytes().toString();
    }

    public Bytes bytes() {
        int length = integer();
        position += length;
        return message.slice(position - length, position);
    }

    public boolean atEnd() {
        return position == message.length();
    }

    public Bytes rest() {
        Bytes rest = message.slice(position);
        position = message.length();
        return rest;
    }

    public <T> List<T> list(Function<WireReader, T> readItem) {
        List<T> items = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            items.add(readItem.apply(this));
        }
        return items;
    }
}
