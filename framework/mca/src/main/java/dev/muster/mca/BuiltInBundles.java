package dev.muster.mca;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;

/** Installs the bundles of built-in components, each once. Any thread may call it. */
final class BuiltInBundles {
    private final BundleContext context;
    private final Function<String, List<String>> exportersFor;
    private final Map<String, Bundle> installed = new HashMap<>();

    BuiltInBundles(BundleContext context, Function<String, List<String>> exportersFor) {
        this.context = context;
        this.exportersFor = exportersFor;
    }

    synchronized Bundle install(String location) throws BundleException {
        Bundle bundle = installed.get(location);
        if (bundle == null) {
            for (String exporter : exportersFor.apply(location)) {
                Bundle _ = install(exporter);
            }
            bundle = context.installBundle(location);
            installed.put(location, bundle);
        }
        return bundle;
    }

    /** Installs the components' bundles and resolves them in one step, which is quicker than one by one. */
    void resolve(List<ComponentInfo> components) {
        List<Bundle> bundles = new ArrayList<>();
        try {
            for (ComponentInfo component : components) {
                if (!component.isPlugin()) {
                    bundles.add(install(component.location()));
                }
            }
        } catch (BundleException e) {
            // Loading that component fails in the same way, and says so.
            return;
        }
        context.getBundle(Constants.SYSTEM_BUNDLE_ID)
                .adapt(FrameworkWiring.class)
                .resolveBundles(bundles);
    }
}
