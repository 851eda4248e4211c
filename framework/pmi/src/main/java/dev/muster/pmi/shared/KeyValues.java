package dev.muster.pmi.shared;

import dev.muster.core.Refusal;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keys and values that ranks have put, one character per byte, within a bound. */
public final class KeyValues {
    public static final int MAX_KEY_BYTES = 64;
    public static final int MAX_VALUE_BYTES = 1024;
    static final long MAX_TOTAL_BYTES = 256 << 20;
    private static final int BYTES_PER_ENTRY = 128;

    private final Map<String, String> values = new HashMap<>();
    private long totalBytes;

    public @Nullable String get(String key) {
        return values.get(key);
    }

    /** Stores the value in place of any earlier one, or refuses. */
    public void put(String key, String value) {
        if (key.length() > MAX_KEY_BYTES || value.length() > MAX_VALUE_BYTES) {
            throw new Refusal(
                    "a rank put a PMI key of " + key.length() + " bytes with a value of " + value.length() + " bytes",
                    "The limits are " + MAX_KEY_BYTES + " and " + MAX_VALUE_BYTES + " bytes.");
        }
        String earlier = values.put(key, value);
        totalBytes += value.length() + (earlier == null ? key.length() + BYTES_PER_ENTRY : -earlier.length());
        if (totalBytes > MAX_TOTAL_BYTES) {
            throw new Refusal(
                    "the ranks' PMI keys and values exceed the limit of " + (MAX_TOTAL_BYTES >> 20) + " MiB",
                    "PMI is meant for addresses: send other data through MPI.");
        }
    }
}
