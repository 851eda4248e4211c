package dev.muster.client;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The registered part of one address space, as an ordered tree of ranges that do not overlap. Each range has the
 * registrations that cover all of it, and two ranges that touch never have the same ones.
 */
final class RegistrationCache<T> {
    /** From {@code start} up to, but without, {@code end}. */
    record Range<T>(long start, long end, List<T> registrations) {}

    private final NavigableMap<Long, Range<T>> byStart = new TreeMap<>();

    void insert(long start, long end, T registration) {
        if (start == end) {
            return;
        }
        splitAt(start);
        splitAt(end);
        long covered = start;
        for (Range<T> range : within(start, end)) {
            put(covered, range.start, List.of(registration));
            List<T> more = new ArrayList<>(range.registrations);
            more.add(registration);
            put(range.start, range.end, List.copyOf(more));
            covered = range.end;
        }
        put(covered, end, List.of(registration));
    }

    /** Takes the bounds with which the registration was inserted. */
    void delete(long start, long end, T registration) {
        for (Range<T> range : within(start, end)) {
            List<T> fewer = new ArrayList<>(range.registrations);
            fewer.remove(registration);
            if (fewer.isEmpty()) {
                byStart.remove(range.start);
            } else {
                put(range.start, range.end, List.copyOf(fewer));
            }
        }
        // Every boundary in between belongs to another registration, and stays.
        mergeAt(start);
        mergeAt(end);
    }

    /** In the order of their addresses. */
    Collection<Range<T>> ranges() {
        return Collections.unmodifiableCollection(byStart.values());
    }

    private List<Range<T>> within(long start, long end) {
        return List.copyOf(byStart.subMap(start, end).values());
    }

    private void splitAt(long address) {
        Range<T> range = before(address);
        if (range != null && range.end > address) {
            put(range.start, address, range.registrations);
            put(address, range.end, range.registrations);
        }
    }

    /** Lists are in the order of insertion, so the same registrations make equal lists. */
    private void mergeAt(long address) {
        Range<T> left = before(address);
        Range<T> right = byStart.get(address);
        if (left != null && right != null && left.end == address && left.registrations.equals(right.registrations)) {
            byStart.remove(address);
            put(left.start, right.end, left.registrations);
        }
    }

    private @Nullable Range<T> before(long address) {
        Map.Entry<Long, Range<T>> entry = byStart.lowerEntry(address);
        return entry == null ? null : entry.getValue();
    }

    private void put(long start, long end, List<T> registrations) {
        if (start < end) {
            byStart.put(start, new Range<>(start, end, registrations));
        }
    }
}
