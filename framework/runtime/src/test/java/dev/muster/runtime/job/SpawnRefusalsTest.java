package dev.muster.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpawnRefusalsTest {
    @Test
    void anOptionIsExplainedByItsKey() {
        assertThat(SpawnKeys.explain("Give --wdir a folder.")).endsWith("\nIn a spawn, --wdir is the info key wdir.");
        assertThat(SpawnKeys.explain("2 slots from --host")).isEqualTo("2 slots from --host");
    }

    @Test
    void aVariableWithoutAValueMustBeInherited() {
        SpawnKeys keys = new SpawnKeys(Map.of("env", List.of(Bytes.utf8("FOO"))));
        keys.requireVariables(new Environment().set("FOO", "1"));
        assertThatThrownBy(() -> keys.requireVariables(new Environment())).hasMessageContaining("env names FOO");
    }
}
