package dev.muster.dialect.ompi;

import dev.muster.dialect.Rule;
import java.util.List;

/** What the ranks run with, and what becomes of their streams and signals. */
final class OmpiRanks {
    private OmpiRanks() {}

    static List<Rule> rules() {
        return List.of();
    }
}
