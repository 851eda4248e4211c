package dev.muster.dialect.pals;

import dev.muster.dialect.Rule;
import java.util.List;

/** Which CPUs each rank gets. */
final class PalsBinding {
    private PalsBinding() {}

    static List<Rule> rules() {
        return List.of();
    }
}
