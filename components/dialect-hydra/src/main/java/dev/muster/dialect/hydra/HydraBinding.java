package dev.muster.dialect.hydra;

import dev.muster.dialect.Rule;
import java.util.List;

/** Which CPUs each rank gets. */
final class HydraBinding {
    private HydraBinding() {}

    static List<Rule> rules() {
        return List.of();
    }
}
