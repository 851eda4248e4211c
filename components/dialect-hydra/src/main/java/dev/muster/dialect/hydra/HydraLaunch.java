package dev.muster.dialect.hydra;

import dev.muster.dialect.Rule;
import java.util.List;

/** How the daemons start, and all that steers the launcher itself. */
final class HydraLaunch {
    private HydraLaunch() {}

    static List<Rule> rules() {
        return List.of();
    }
}
