package dev.muster.dialect.intel;

import dev.muster.dialect.Rule;
import java.util.List;

/** How the daemons start, and all that steers the launcher itself. */
final class IntelLaunch {
    private IntelLaunch() {}

    static List<Rule> rules() {
        return List.of();
    }
}
