package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.posix.Native;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A copy of an array of {@code pmix_info_t} that libpmix passed. Its layout holds from version 3.2 to 6.1. */
public final class Directives {
    public static final long INFO_BYTES = 552;
    static final long VALUE_OFFSET = 520;

    /** Keys are one character per byte. */
    private final Map<String, Optional<Value>> values = new LinkedHashMap<>();

    public Directives(long array, long length) {
        for (long info = array; info < array + length * INFO_BYTES; info += INFO_BYTES) {
            values.putIfAbsent(Native.readString(info).toLatin1(), Optional.ofNullable(Value.at(info + VALUE_OFFSET)));
        }
    }

    public Optional<Value> get(String key) {
        return values.getOrDefault(key, Optional.empty());
    }

    public Set<String> keys() {
        return values.keySet();
    }

    public boolean isSet(String key) {
        return get(key).filter(Value::isTrue).isPresent();
    }

    public boolean has(String key, int constant) {
        return get(key).filter(value -> value.is(constant)).isPresent();
    }

    public Optional<Bytes> text(String key) {
        return get(key).map(Value::data).filter(text -> !text.isEmpty());
    }

    /** Returns the entries that are not PMIx's own, or nothing if a value is of a kind that cannot be copied. */
    public Optional<Map<String, Value>> userData() {
        Map<String, Value> data = new LinkedHashMap<>();
        for (Map.Entry<String, Optional<Value>> entry : values.entrySet()) {
            if (!entry.getKey().startsWith("pmix.")) {
                if (entry.getValue().isEmpty()) {
                    return Optional.empty();
                }
                data.put(entry.getKey(), entry.getValue().get());
            }
        }
        return Optional.of(data);
    }
}
