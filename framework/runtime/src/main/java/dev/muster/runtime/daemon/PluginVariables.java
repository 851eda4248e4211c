package dev.muster.runtime.daemon;

import dev.muster.core.Environment;
import dev.muster.ess.Ess;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.RankPlugins;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import java.util.List;

/** The variables by which Java ranks get the run's plug-ins. */
final class PluginVariables {
    private static final List<Framework<?>> OF_RANKS =
            List.of(Frameworks.ESS, Frameworks.OOB, Frameworks.ROUTED, Frameworks.GRPCOMM, Frameworks.RMCAST);

    private PluginVariables() {}

    static void set(Environment variables, Catalog catalog, Settings settings) {
        catalog.trust()
                .flatMap(trust -> RankPlugins.among(catalog.plugins(), OF_RANKS, trust))
                .ifPresent(plugins -> plugins.writeTo(variables));
        // The other frameworks' settings come over the daemon's socket, which a rank opens only after it has chosen its
        // ess.

        for (ComponentInfo component : catalog.components()) {
            if (component.isPlugin() && component.framework().equals(Ess.FRAMEWORK)) {
                settings.texts().forEach((name, text) -> {
                    if (name.equals(Ess.FRAMEWORK) || name.startsWith(Ess.FRAMEWORK + "_")) {
                        variables.set("MUSTER_MCA_" + name, text);
                    }
                });
                return;
            }
        }
    }
}
