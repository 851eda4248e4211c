package dev.muster.client.plugins;

import dev.muster.core.Component;
import dev.muster.core.Refusal;
import dev.muster.mca.Plugin;
import dev.muster.mca.RankPlugins;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Wires plug-ins as a daemon does. Each sees the JDK, the API and the packages that it imports from the others. */
final class PluginResolver {
    private final RankPlugins plugins;
    private final Map<Plugin, BundleLoader> loaders = new HashMap<>();
    private final Map<Plugin, List<HeaderClause>> exports = new HashMap<>();

    PluginResolver(RankPlugins plugins) {
        this.plugins = plugins;
    }

    /** Returns the jar's class loader. Refuses if the jar, or one that it needs, is missing, different or not safe. */
    BundleLoader resolve(Plugin plugin) {
        BundleLoader known = loaders.get(plugin);
        if (known != null) {
            return known;
        }
        plugins.verify(plugin);
        Set<Plugin> before = Set.copyOf(loaders.keySet());
        boolean wired = false;
        try {
            BundleLoader loader =
                    new BundleLoader(new BundleJar(new File(plugin.jar())), ClassLoader.getPlatformClassLoader());
            // Before its imports, since libraries may import from each other.
            loaders.put(plugin, loader);
            for (HeaderClause wanted : loader.jar().imports()) {
                wire(plugin, loader, wanted);
            }
            wired = true;
            return loader;
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal("a Java rank cannot read the plug-in " + plugin.jar() + ": " + e, "Mend or remove it.");
        } finally {
            if (!wired) {
                loaders.keySet().retainAll(before);
            }
        }
    }

    private void wire(Plugin plugin, BundleLoader loader, HeaderClause wanted) throws IOException {
        String name = wanted.name();
        if (name.startsWith("dev.muster.") || Slf4jRenaming.covers(name)) {
            loader.wire(name, Component.class.getClassLoader());
        } else if (!isOfTheJdk(name)) {
            Optional<Plugin> exporter = exporterOf(wanted);
            if (exporter.isPresent()) {
                loader.wire(name, resolve(exporter.get()));
            } else if (!wanted.isOptional() && !name.startsWith("org.osgi.")) {
                // OSGi's own packages serve an activator, which no rank runs.
                throw new Refusal(
                        "the plug-in " + plugin.jar() + " needs the package " + name
                                + ", which no plug-in on this host exports in a version that fits",
                        "Put its library bundle beside it, at the same path on every host.");
            }
        }
    }

    private static boolean isOfTheJdk(String name) {
        return ModuleLayer.boot().modules().stream()
                .anyMatch(module -> module.getName().matches("(java|jdk)\\..*")
                        && module.getPackages().contains(name));
    }

    /** The highest version that fits, and of equal ones the first. */
    private Optional<Plugin> exporterOf(HeaderClause wanted) throws IOException {
        Plugin best = null;
        String highest = "0";
        for (Plugin candidate : plugins.plugins()) {
            for (HeaderClause export : exportsOf(candidate)) {
                if (wanted.accepts(export) && (best == null || HeaderClause.compare(export.version(), highest) > 0)) {
                    best = candidate;
                    highest = export.version();
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** A host need not have the libraries of components that serve only on the head. */
    private List<HeaderClause> exportsOf(Plugin plugin) throws IOException {
        List<HeaderClause> known = exports.get(plugin);
        if (known == null) {
            File file = new File(plugin.jar());
            known = file.exists() ? BundleJar.exportsOf(file) : List.of();
            exports.put(plugin, known);
        }
        return known;
    }
}
