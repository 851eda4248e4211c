package dev.muster.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An immutable set of ranks, nodes or CPUs, kept and printed as ranges: {@code 0-3,7}. */
public final class Ranges {
    public static final Ranges NONE = new Ranges(new int[0]);

    /** Each range's first member and the number after its last, ascending. */
    private final int[] bounds;

    private Ranges(int[] bounds) {
        this.bounds = bounds;
    }

    /** The numbers from 0 up to, and without, {@code count}. */
    public static Ranges below(int count) {
        return count <= 0 ? NONE : new Ranges(new int[] {0, count});
    }

    public static Ranges of(int... members) {
        int[] sorted = members.clone();
        Arrays.sort(sorted);
        int[] bounds = new int[2 * sorted.length];
        int used = 0;
        for (int member : sorted) {
            if (used == 0 || member > bounds[used - 1]) {
                bounds[used] = member;
                used += 2;
            }
            bounds[used - 1] = member + 1;
        }
        return new Ranges(Arrays.copyOf(bounds, used));
    }

    public static Ranges of(Collection<Integer> members) {
        int[] array = new int[members.size()];
        int used = 0;
        for (int member : members) {
            array[used++] = member;
        }
        return of(array);
    }

    public static Ranges read(WireReader in) {
        // As a list, so that a damaged count cannot ask for more memory than the message could fill.
        List<Integer> read = in.list(WireReader::integer);
        int[] bounds = new int[read.size()];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = read.get(i);
        }
        return new Ranges(bounds);
    }

    public void write(WireWriter out) {
        out.number(bounds.length);
        for (int bound : bounds) {
            out.number(bound);
        }
    }

    public boolean isEmpty() {
        return bounds.length == 0;
    }

    public int size() {
        int size = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            size += bounds[i + 1] - bounds[i];
        }
        return size;
    }

    public boolean contains(int number) {
        int found = Arrays.binarySearch(bounds, number);
        int boundsUpToNumber = found >= 0 ? found + 1 : -found - 1;
        return boundsUpToNumber % 2 == 1;
    }

    public boolean overlaps(Ranges other) {
        return union(other).size() < size() + other.size();
    }

    public Ranges union(Ranges other) {
        int[] members = Arrays.copyOf(toArray(), size() + other.size());
        System.arraycopy(other.toArray(), 0, members, size(), other.size());
        return of(members);
    }

    /** Returns the members, ascending. */
    public int[] toArray() {
        int[] members = new int[size()];
        int used = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            for (int member = bounds[i]; member < bounds[i + 1]; member++) {
                members[used++] = member;
            }
        }
        return members;
    }

    /** For a message: "rank 3" or "ranks 0-3,7". */
    public String named(String noun) {
        return noun + (size() == 1 ? " " : "s ") + this;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        for (int i = 0; i < bounds.length; i += 2) {
            int last = bounds[i + 1] - 1;
            text.add(bounds[i] == last ? Integer.toString(last) : bounds[i] + "-" + last);
        }
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Ranges that && Arrays.equals(bounds, that.bounds);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bounds);
    }
}
