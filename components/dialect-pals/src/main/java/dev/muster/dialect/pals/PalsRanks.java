package dev.muster.dialect.pals;

import dev.muster.dialect.Rule;
import java.util.List;

/** What the ranks run with, and what becomes of their streams and signals. */
final class PalsRanks {
    private PalsRanks() {}

    static List<Rule> rules() {
        return List.of();
    }
}
