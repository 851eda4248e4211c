package dev.muster.server.node;

import dev.muster.mca.BundleCatalog;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The installation that is running, as the boot code presents it. */
public interface Product {
    Path home();

    String version();

    /**
     * Starts the OSGi framework, and returns the built-in components.
     *
     * @param storage makes an empty folder for the framework, and is called only if that needs one
     * @param forPlugins whether third-party bundles will be added
     */
    BundleCatalog start(Supplier<Path> storage, boolean forPlugins);

    /**
     * Builds a site's distribution from this one's parts, and returns its archive.
     *
     * @param jlink whether to add a Java runtime, even if the site file does not ask for one
     */
    Path buildDistribution(Path siteFile, Path folder, boolean jlink, Consumer<String> warn);
}
