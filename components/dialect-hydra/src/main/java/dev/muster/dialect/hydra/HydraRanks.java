package dev.muster.dialect.hydra;

import dev.muster.dialect.Rule;
import java.util.List;

/** What the ranks run with, and what becomes of their streams and signals. */
final class HydraRanks {
    private HydraRanks() {}

    static List<Rule> rules() {
        return List.of(Rule.option("-prepend-rank").means("--tag-output"));
    }
}
