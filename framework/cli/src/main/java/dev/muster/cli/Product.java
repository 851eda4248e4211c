package dev.muster.cli;

import dev.muster.mca.BundleCatalog;
import java.nio.file.Path;

/** The installation that is running, as the boot code presents it. */
public interface Product {
    Path home();

    String version();

    /** Does one-time work of {@link #start} ahead of it, for another thread to call. */
    void warmUp();

    /**
     * Starts the OSGi framework, and returns the built-in components.
     *
     * @param storage an empty folder for the framework's own use
     * @param forPlugins whether third-party bundles will be added
     */
    BundleCatalog start(Path storage, boolean forPlugins);
}
