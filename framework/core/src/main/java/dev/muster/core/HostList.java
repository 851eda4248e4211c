package dev.muster.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An immutable list of host names, read and printed as {@code a1,b[2,4-5],r[1-2]n[01-02]}. Order and repeats are kept. */
public final class HostList {
    /** The most names that a parsed list may stand for. */
    public static final int MAX_NAMES = 1_000_000;

    private final List<String> names;

    private HostList(List<String> names) {
        this.names = List.copyOf(names);
    }

    /** Takes the names as they are, whatever they hold. */
    public static HostList of(List<String> names) {
        return new HostList(names);
    }

    /** Expands names and ranges that commas or spaces separate, or refuses them. */
    public static HostList parse(String text) {
        return new HostList(new HostPatterns(text).expand());
    }

    public List<String> names() {
        return names;
    }

    /** Returns the position of the name's first mention, or -1. */
    public int indexOf(String name) {
        return names.indexOf(name);
    }

    /** Returns this list without any mention of the other's names. */
    public HostList minus(HostList other) {
        List<String> rest = new ArrayList<>(names);
        rest.removeAll(new HashSet<>(other.names));
        return new HostList(rest);
    }

    /** Returns the compressed form, in which neighbours that differ in one number share brackets. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        int next = 0;
        while (next < names.size()) {
            String name = names.get(next);
            Family family = next + 1 < names.size() ? Family.of(name, names.get(next + 1)) : null;
            if (family == null) {
                text.add(name);
                next++;
                continue;
            }
            List<String> numbers = new ArrayList<>();
            while (next < names.size() && family.includes(names.get(next))) {
                numbers.add(family.middle(names.get(next++)));
            }
            text.add(family.prefix + "[" + ranges(numbers) + "]" + family.suffix);
        }
        return text.toString();
    }

    private static String ranges(List<String> numbers) {
        StringJoiner text = new StringJoiner(",");
        int first = 0;
        while (first < numbers.size()) {
            String low = numbers.get(first);
            long value = Long.parseLong(low);
            int end = first + 1;
            while (end < numbers.size() && numbers.get(end).equals(HostPatterns.padded(++value, low.length()))) {
                end++;
            }
            text.add(end == first + 1 ? low : low + "-" + numbers.get(end - 1));
            first = end;
        }
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HostList that && names.equals(that.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    /** The names that have a number between the same prefix and suffix. */
    private record Family(String prefix, String suffix) {
        static @Nullable Family of(String one, String other) {
            int start = 0;
            while (start < Math.min(one.length(), other.length()) && one.charAt(start) == other.charAt(start)) {
                start++;
            }
            while (start > 0 && HostPatterns.isDigit(one.charAt(start - 1))) {
                start--;
            }
            int end = start;
            while (end < one.length() && HostPatterns.isDigit(one.charAt(end))) {
                end++;
            }
            Family family = new Family(one.substring(0, start), one.substring(end));
            return family.includes(one) && family.includes(other) ? family : null;
        }

        boolean includes(String name) {
            return name.length() > prefix.length() + suffix.length()
                    && name.startsWith(prefix)
                    && name.endsWith(suffix)
                    && HostPatterns.isNumber(middle(name));
        }

        String middle(String name) {
            return name.substring(prefix.length(), name.length() - suffix.length());
        }
    }
}
