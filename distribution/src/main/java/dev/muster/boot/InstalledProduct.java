package dev.muster.boot;

import static java.util.Objects.requireNonNull;

import dev.muster.cli.Product;
import dev.muster.core.Refusal;
import dev.muster.dist.Distribution;
import dev.muster.mca.BundleCatalog;
import dev.muster.mca.ComponentInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.felix.framework.Felix;
import org.apache.felix.framework.util.Util;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;

/** An installation on disk, whose bundles run in Felix. */
public final class InstalledProduct implements Product {
    private static final String OSGI_PACKAGES =
            "org.osgi.framework;version=1.10,org.osgi.framework.wiring;version=1.2,org.osgi.framework.hooks.resolver;version=1.0";

    private final Path home;
    private @Nullable BundleIndex index;

    public InstalledProduct(Path home) {
        this.home = home;
    }

    @Override
    public Path home() {
        return home;
    }

    @Override
    public String version() {
        return index().value(BundleIndex.VERSION);
    }

    @Override
    public void warmUp() {
        // Felix reads its defaults and lists the JDK's modules, and formats a number, which loads the locale data.
        Util.toProperties(Map.of());
        String _ = String.format("%03d", 0);
    }

    @Override
    public BundleCatalog start(Path storage, boolean forPlugins) {
        Map<String, IndexedBundle> bundles = index().bundles();
        Felix felix = new Felix(configuration(storage, forPlugins), new ClassPathConnector(bundles));
        List<ComponentInfo> components = new ArrayList<>();
        try {
            if (forPlugins) {
                felix.start();
            } else {
                // Enough to resolve bundles and hold services. Starting adds only what activators need.
                felix.init();
            }
            BundleContext context = felix.getBundleContext();

            for (IndexedBundle bundle : bundles.values()) {
                components.addAll(bundle.components());
                // A third party's bundle may import from any of them.
                if (forPlugins && bundle.components().isEmpty()) {
                    context.installBundle(bundle.jar());
                }
            }
            return new BundleCatalog(
                    context,
                    components,
                    jar -> List.of(requireNonNull(bundles.get(jar)).needs().split(" ", -1)));
        } catch (BundleException e) {
            throw new Refusal(
                    "the bundles of " + home + " do not start: " + e.getMessage(), "Unpack or build it again.");
        }
    }

    @Override
    public Path buildDistribution(Path siteFile, Path folder, boolean jlink, Consumer<String> warn) {
        return Distribution.build(this, siteFile, folder, jlink, warn);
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
        configuration.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, index().value(BundleIndex.LIBRARY_PACKAGES));
        if (!forPlugins) {
            // Felix takes long to list all that the JDK offers, and only a third party's bundle could want the rest.
            configuration.put(
                    Constants.FRAMEWORK_SYSTEMPACKAGES, OSGI_PACKAGES + "," + index().value(BundleIndex.JDK_PACKAGES));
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
