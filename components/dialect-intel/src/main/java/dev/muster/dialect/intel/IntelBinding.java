package dev.muster.dialect.intel;

import dev.muster.dialect.Rule;
import java.util.List;

/** Which CPUs each rank gets. */
final class IntelBinding {
    private IntelBinding() {}

    static List<Rule> rules() {
        return List.of();
    }
}
