package dev.muster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.mca.Settings;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The quick share of the seeds, with the components on the class path. */
class SeedsTest {
    private final ClassPathCatalog catalog = new ClassPathCatalog();

    @Test
    void seedsBreakNoRuleAndCoverEveryFaultAndFeature() {
        List<SeedRun> trials = IntStream.range(0, 600)
                .mapToObj(seed -> SeedRun.run(catalog, new Settings(), seed))
                .toList();
        assertThat(trials.stream().filter(trial -> !trial.violation().isEmpty()))
                .isEmpty();
        String stories =
                trials.stream().map(trial -> trial.story() + trial.message()).collect(Collectors.joining());
        assertThat(stories)
                .contains(
                        "a DVM",
                        "drained",
                        "spawned",
                        "from a pipe",
                        "from a file",
                        "errmgr sim",
                        "from snapshot",
                        "iof_base_input_limit BYTES");
        for (Faults.Kind kind : Faults.Kind.values()) {
            assertThat(stories)
                    .contains(": " + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ",");
        }
    }

    @Test
    void hooksRunOnceInEachPlaceWhateverTheFaults() {
        Settings hooked = new Settings();
        hooked.set("hook", "sim", "the test");
        List<SeedRun> trials = IntStream.range(0, 300)
                .mapToObj(seed -> SeedRun.run(catalog, hooked, seed))
                .toList();
        assertThat(trials.stream().filter(trial -> !trial.violation().isEmpty()))
                .isEmpty();
        assertThat(trials.getFirst().history())
                .isNotEqualTo(SeedRun.run(catalog, new Settings(), 0).history());
    }

    @Test
    void aSeedRepeatsItsHistory() {
        for (int seed = 0; seed < 30; seed++) {
            assertThat(SeedRun.run(catalog, new Settings(), seed))
                    .isEqualTo(SeedRun.run(catalog, new Settings(), seed));
        }
    }
}
