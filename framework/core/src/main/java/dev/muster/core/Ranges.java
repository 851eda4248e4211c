package dev.muster.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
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
        return boundsUpTo(number) % 2 == 1;
    }

    private int boundsUpTo(int number) {
        int found = Arrays.binarySearch(bounds, number);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public boolean overlaps(Ranges other) {
        int own = 0;
        int theirs = 0;
        while (own < bounds.length && theirs < other.bounds.length) {
            if (bounds[own + 1] <= other.bounds[theirs]) {
                own += 2;
            } else if (other.bounds[theirs + 1] <= bounds[own]) {
                theirs += 2;
            } else {
                return true;
            }
        }
        return false;
    }

    public Ranges union(Ranges other) {
        int[] merged = new int[bounds.length + other.bounds.length];
        int used = 0;
        for (int mine = 0, theirs = 0; mine + theirs < merged.length; ) {
            boolean takeMine =
                    theirs == other.bounds.length || (mine < bounds.length && bounds[mine] <= other.bounds[theirs]);
            int first = takeMine ? bounds[mine++] : other.bounds[theirs++];
            int end = takeMine ? bounds[mine++] : other.bounds[theirs++];
            if (used == 0 || first > merged[used - 1]) {
                merged[used++] = first;
                merged[used++] = end;
            } else {
                merged[used - 1] = Math.max(merged[used - 1], end);
            }
        }
        return new Ranges(Arrays.copyOf(merged, used));
    }

    /** Returns how many members are smaller than this one, or -1 if it is none. */
    public int indexOf(int member) {
        int before = 0;
        for (int i = 0; i < bounds.length && bounds[i] <= member; i += 2) {
            if (member < bounds[i + 1]) {
                return before + member - bounds[i];
            }
            before += bounds[i + 1] - bounds[i];
        }
        return -1;
    }

    /** The inverse of {@link #indexOf}. */
    public int get(int index) {
        int left = index;
        for (int i = 0; i < bounds.length && left >= 0; i += 2) {
            if (left < bounds[i + 1] - bounds[i]) {
                return bounds[i] + left;
            }
            left -= bounds[i + 1] - bounds[i];
        }
        throw new IndexOutOfBoundsException(index);
    }

    /** Returns the members from one index up to, and without, another. */
    public Ranges slice(int from, int to) {
        Objects.checkFromToIndex(from, to, size());
        if (from == to) {
            return NONE;
        }
        int first = get(from);
        int last = get(to - 1);
        int[] kept = Arrays.copyOfRange(bounds, boundsUpTo(first) - 1, boundsUpTo(last) + 1);
        kept[0] = first;
        kept[kept.length - 1] = last + 1;
        return new Ranges(kept);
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

    /** Returns the members that the other lacks. */
    public Ranges without(Ranges other) {
        return overlaps(other)
                ? of(Arrays.stream(toArray())
                        .filter(member -> !other.contains(member))
                        .toArray())
                : this;
    }
}
