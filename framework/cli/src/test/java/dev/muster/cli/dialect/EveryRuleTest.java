package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Rule;
import dev.muster.dialect.hydra.HydraDialect;
import dev.muster.dialect.intel.IntelDialect;
import dev.muster.dialect.ompi.OmpiDialect;
import dev.muster.dialect.pals.PalsDialect;
import dev.muster.dialect.torchrun.TorchrunDialect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Applies each rule of the built-in dialects with Muster's real options, which the contract test does not know. */
class EveryRuleTest {
    static List<Dialect> dialects() {
        return List.of(
                new OmpiDialect(), new HydraDialect(), new IntelDialect(), new PalsDialect(), new TorchrunDialect());
    }

    @ParameterizedTest
    @MethodSource("dialects")
    void aRuleAddsOnlyOptionsThatMusterHas(Dialect dialect, @TempDir Path folder) {
        Map<String, String> faults = new TreeMap<>();
        for (Rule rule : dialect.rules()) {
            String name = rule.names().getFirst().replace("*", "X");
            TypedLine line = new TypedLine(folder, dialect);
            List<String> words = new ArrayList<>(List.of(
                    "--mca",
                    "dialect",
                    dialect.getClass().getAnnotation(Provides.class).name()));
            if (rule.isOption()) {
                words.add(name);
                words.addAll(Collections.nCopies(rule.valueNames().size(), "1"));
            } else {
                line.variables(name + "=1");
            }
            words.add("program");
            try {
                line.read(words);
            } catch (Refusal refusal) {
                if (refusal.getMessage().matches("(?s).*(there is no option|must be followed by).*")) {
                    faults.put(name, refusal.getMessage());
                }
            }
        }
        assertThat(faults).isEmpty();
    }
}
