package dev.muster.dialect.ompi;

import dev.muster.dialect.Rule;
import java.util.List;

/** How the daemons start, and all that steers the launcher itself. */
final class OmpiLaunch {
    private OmpiLaunch() {}

    static List<Rule> rules() {
        return List.of();
    }
}
