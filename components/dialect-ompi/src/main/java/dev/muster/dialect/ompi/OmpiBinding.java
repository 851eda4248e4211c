package dev.muster.dialect.ompi;

import dev.muster.dialect.Rule;
import java.util.List;

/** Which CPUs each rank gets. */
final class OmpiBinding {
    private OmpiBinding() {}

    static List<Rule> rules() {
        return List.of();
    }
}
