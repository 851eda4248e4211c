package dev.muster.dialect.intel;

import dev.muster.dialect.Rule;
import java.util.List;

/** What the ranks run with, and what becomes of their streams and signals. */
final class IntelRanks {
    private IntelRanks() {}

    static List<Rule> rules() {
        return List.of();
    }
}
