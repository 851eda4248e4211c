package dev.muster.pmi.shared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import org.junit.jupiter.api.Test;

class KeyValuesTest {
    private static final String LONGEST = "v".repeat(KeyValues.MAX_VALUE_BYTES);
    private static final long TOO_MANY = KeyValues.MAX_TOTAL_BYTES / LONGEST.length();
    private final KeyValues values = new KeyValues();

    @Test
    void refusesAKeyOrValueThatNoRankCouldRead() {
        assertThatThrownBy(() -> values.put("k", LONGEST + "v"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("1025");
        assertThatThrownBy(() -> values.put("k".repeat(65), ""))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("65");
    }

    @Test
    void refusesToGrowWithoutEnd() {
        assertThatThrownBy(() -> {
                    for (int i = 0; i < TOO_MANY; i++) {
                        values.put("key" + i, LONGEST);
                    }
                })
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("256 MiB");
    }

    @Test
    void replacingAValueTakesNoRoom() {
        for (int i = 0; i <= TOO_MANY; i++) {
            values.put("key", LONGEST);
        }
        assertThat(values.get("key")).isEqualTo(LONGEST);
    }
}
