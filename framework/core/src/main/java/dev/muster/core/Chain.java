package dev.muster.core;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs of bytes that count as one, without having been copied together. */
final class Chain {
    private final Bytes[] parts;

    /** Where each part starts, and then where the last ends. */
    private final int[] starts;

    /** No part is empty. */
    Chain(List<Bytes> parts) {
        this.parts = parts.toArray(new Bytes[0]);
        starts = new int[this.parts.length + 1];
        for (int i = 0; i < this.parts.length; i++) {
            starts[i + 1] = Math.addExact(starts[i], this.parts[i].length());
        }
    }

    int length() {
        return starts[parts.length];
    }

    byte at(int index) {
        int part = partAt(index);
        return parts[part].at(index - starts[part]);
    }

    /** The slice is not empty. Whole parts are passed on as they are. */
    Bytes slice(int from, int to) {
        int first = partAt(from);
        if (to <= starts[first + 1]) {
            return parts[first].slice(from - starts[first], to - starts[first]);
        }
        List<Bytes> slices = new ArrayList<>();
        for (int part = first; starts[part] < to; part++) {
            slices.add(
                    parts[part].slice(Math.max(from - starts[part], 0), Math.min(to, starts[part + 1]) - starts[part]));
        }
        return Bytes.chain(slices);
    }

    void copyTo(byte[] target, int at) {
        for (int part = 0; part < parts.length; part++) {
            parts[part].copyTo(target, at + starts[part]);
        }
    }

    void copyTo(ByteBuffer target) {
        for (Bytes part : parts) {
            part.copyTo(target);
        }
    }

    private int partAt(int index) {
        int found = Arrays.binarySearch(starts, index);
        return found >= 0 ? found : -found - 2;
    }
}
