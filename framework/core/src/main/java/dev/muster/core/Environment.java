package dev.muster.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The variables of a process, in order, with names and values kept byte for byte. */
public final class Environment {
    /** A rank's copy gains about this many variables. */
    private static final int ROOM_IN_A_COPY = 64;

    /**
     * Whole entries, as each rank is started with them. Names are one character per byte, which leaves ASCII names as they are.
     */
    private final Map<String, Bytes> entries;

    public Environment() {
        entries = new LinkedHashMap<>();
    }

    private Environment(int room) {
        entries = LinkedHashMap.newLinkedHashMap(room);
    }

    /** From {@code NAME=VALUE} entries. */
    public static Environment of(List<Bytes> entries) {
        Environment environment = new Environment();
        for (Bytes entry : entries) {
            int equals = entry.indexOf('=', 0);
            if (equals > 0) {
                environment.entries.putIfAbsent(entry.slice(0, equals).toLatin1(), entry);
            }
        }
        return environment;
    }

    public static Environment read(WireReader in) {
        return of(in.list(WireReader::bytes));
    }

    public void write(WireWriter out) {
        out.list(entries(), WireWriter::bytes);
    }

    /** Returns the {@code NAME=VALUE} entries. */
    public List<Bytes> entries() {
        return new ArrayList<>(entries.values());
    }

    public Environment copy() {
        return new Environment(entries.size() + ROOM_IN_A_COPY).setAll(this);
    }

    public List<String> names() {
        return List.copyOf(entries.keySet());
    }

    public @Nullable Bytes bytes(String name) {
        Bytes entry = entries.get(name);
        return entry == null ? null : entry.slice(name.length() + 1);
    }

    /** Returns the value as text, or nothing if the variable is unset or empty. */
    public Optional<String> text(String name) {
        Bytes value = bytes(name);
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value.toString());
    }

    public Environment set(String name, Bytes value) {
        byte[] entry = Arrays.copyOf(name.getBytes(ISO_8859_1), name.length() + 1 + value.length());
        entry[name.length()] = '=';
        value.copyTo(entry, name.length() + 1);
        entries.put(name, Bytes.wrap(entry));
        return this;
    }

    public Environment set(String name, String value) {
        return set(name, Bytes.utf8(value));
    }

    public Environment set(String name, int value) {
        return set(name, Integer.toString(value));
    }

    /** Sets a default, which gives way to what the user has set. */
    public Environment setIfAbsent(String name, String value) {
        return entries.containsKey(name) ? this : set(name, value);
    }

    public Environment setAll(Environment others) {
        entries.putAll(others.entries);
        return this;
    }

    public Environment removeIf(Predicate<String> nameMatches) {
        entries.keySet().removeIf(nameMatches);
        return this;
    }
}
