package dev.muster.dialect.pals;

import dev.muster.dialect.Rule;
import java.util.List;

/** How the daemons start, and all that steers the launcher itself. */
final class PalsLaunch {
    private PalsLaunch() {}

    static List<Rule> rules() {
        return List.of();
    }
}
