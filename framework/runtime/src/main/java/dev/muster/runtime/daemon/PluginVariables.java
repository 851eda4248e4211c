package dev.muster.runtime.daemon;

import dev.muster.core.Environment;
import dev.muster.mca.Catalog;
import dev.muster.mca.Framework;
import dev.muster.mca.RankPlugins;
import dev.muster.runtime.Frameworks;
import java.util.List;

/** The variable by which Java ranks get the run's plug-ins. */
final class PluginVariables {
    private static final List<Framework<?>> OF_RANKS =
            List.of(Frameworks.ESS, Frameworks.OOB, Frameworks.ROUTED, Frameworks.GRPCOMM, Frameworks.RMCAST);

    private PluginVariables() {}

    static void set(Environment variables, Catalog catalog) {
        catalog.trust()
                .flatMap(trust -> RankPlugins.among(catalog.plugins(), OF_RANKS, trust))
                .ifPresent(plugins -> plugins.writeTo(variables));
    }
}
