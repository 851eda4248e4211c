package dev.muster.installed;

import dev.muster.core.Refusal;
import dev.muster.mca.BundleCatalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.posix.io.Shortage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.felix.framework.Felix;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;

/** An installation on disk, whose bundles run in Felix. */
public class InstalledBundles {
    /** Without plug-ins, the start-up cache's Felix writes nothing. Nobody can put files here for it to read. */
    private static final Path NO_STORAGE = Path.of("/dev/null/felix");

    private final Path home;
    private @Nullable BundleIndex index;

    public InstalledBundles(Path home) {
        this.home = home;
    }

    public Path home() {
        return home;
    }

    public String version() {
        return index().value(BundleIndex.VERSION);
    }

    public BundleCatalog start(Supplier<Path> storage, boolean forPlugins) {
        Shortcuts.setBuiltInOnly(!forPlugins);
        Path folder = Boolean.getBoolean("muster.cached") && !forPlugins ? NO_STORAGE : storage.get();
        ClassPathConnector connector = new ClassPathConnector(index(), forPlugins);
        Felix felix = new Felix(configuration(folder, forPlugins), connector);
        List<ComponentInfo> components = new ArrayList<>();
        try {
            if (forPlugins) {
                felix.start();
            } else {
                // Enough to resolve bundles and hold services. Starting adds only what activators need.
                felix.init();
            }
            BundleContext context = felix.getBundleContext();

            for (IndexedBundle bundle : index().bundles().values()) {
                components.addAll(bundle.components());
                // A third party's bundle may import from any of them.
                if (forPlugins && bundle.components().isEmpty()) {
                    context.installBundle(bundle.jar());
                }
            }
            return new BundleCatalog(context, components, connector::exportersFor);

        } catch (BundleException e) {
            if (Shortage.explain(e).isPresent()) {
                throw new IllegalStateException(e);
            }
            throw new Refusal(
                    "the bundles of " + home + " do not start: " + e.getMessage(), "Unpack or build it again.");
        }
    }

    private Map<String, String> configuration(Path storage, boolean forPlugins) {
        Map<String, String> configuration = new HashMap<>();
        configuration.put(Constants.FRAMEWORK_STORAGE, storage.toString());
        configuration.put("felix.cache.locking", "false");
        configuration.put("felix.service.urlhandlers", "false");
        configuration.put("felix.resolver.parallelism", "1");
        configuration.put("felix.log.level", "0");
        // Else Felix hands a plug-in any class of the class path when the JDK asks on its behalf.
        configuration.put("felix.bootdelegation.implicit", "false");
        if (forPlugins) {
            configuration.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, index().value(BundleIndex.LIBRARY_PACKAGES));
        } else {
            // Felix spends time on each package and bundle, and only a third party's could want more than these.
            configuration.put(Constants.FRAMEWORK_SYSTEMPACKAGES, index().value(BundleIndex.HOST_PACKAGES));
            configuration.put(Constants.FRAMEWORK_SYSTEMCAPABILITIES, "");
        }
        return configuration;
    }

    private BundleIndex index() {
        if (index == null) {
            index = new BundleIndex(home);
        }
        return index;
    }
}
