package dev.muster.pmi.pmi2;

import dev.muster.core.Refusal;
import dev.muster.pmi.MpiConventions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Values that the ranks of one node share without a fence. */
final class NodeAttributes {
    static final int MAX_WAITS = 65_536;
    static final int MAX_KEYS = 250_000;

    private final Map<String, String> values = new HashMap<>();
    private final Map<String, List<Consumer<String>>> waiting = new HashMap<>();
    private int waits;

    @Nullable
    String get(String key) {
        return values.get(key);
    }

    void put(String key, String value) {
        MpiConventions.checkLengths(key, value);
        values.put(key, value);
        if (values.size() > MAX_KEYS) {
            throw new Refusal(
                    "the ranks of one node put more than " + MAX_KEYS + " PMI-2 node attributes",
                    "PMI is meant for addresses: send other data through MPI.");
        }
        List<Consumer<String>> readers = waiting.remove(key);
        if (readers != null) {
            waits -= readers.size();
            readers.forEach(reader -> reader.accept(value));
        }
    }

    void await(String key, Consumer<String> reader) {
        String value = values.get(key);
        if (value != null) {
            reader.accept(value);
        } else if (++waits > MAX_WAITS) {
            throw new Refusal(
                    "more than " + MAX_WAITS + " requests wait for PMI-2 node attributes",
                    "A rank must read each answer before it asks again.");
        } else {
            waiting.computeIfAbsent(key, _ -> new ArrayList<>()).add(reader);
        }
    }
}
