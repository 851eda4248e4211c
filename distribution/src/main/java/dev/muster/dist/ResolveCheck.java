package dev.muster.dist;

import dev.muster.core.Refusal;
import dev.muster.mca.UnmetImport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** Has Felix resolve a distribution's bundles by their whole manifests, and says in plain words what is amiss. */
final class ResolveCheck {
    private static final String PACKAGE = BundleRevision.PACKAGE_NAMESPACE;

    private final Map<Bundle, String> names = new LinkedHashMap<>();
    private final List<BundleCapability> offered = new ArrayList<>();

    private ResolveCheck() {}

    /**
     * Refuses unless all resolve.
     *
     * @param bundles each jar, with what to call it
     * @param libraryPackages what the libraries on the class path export
     */
    static void run(Map<Path, String> bundles, String libraryPackages, Path storage) {
        Felix felix = new Felix(Map.of(
                Constants.FRAMEWORK_STORAGE,
                storage.toString(),
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                libraryPackages,
                Constants.FRAMEWORK_BSNVERSION,
                Constants.FRAMEWORK_BSNVERSION_MULTIPLE,
                "felix.service.urlhandlers",
                "false",
                "felix.resolver.parallelism",
                "1",
                "felix.log.level",
                "0"));
        try {
            felix.init();
            try {
                new ResolveCheck().check(felix, bundles);
            } finally {
                felix.stop();
                felix.waitForStop(0);
            }
        } catch (BundleException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void check(Felix felix, Map<Path, String> bundles) {
        bundles.forEach((jar, name) -> {
            // Felix decodes the location as a URL.
            String location =
                    "reference:file:" + jar.toAbsolutePath().toString().replace("%", "%25");
            try {
                names.put(felix.getBundleContext().installBundle(location), name);
            } catch (BundleException e) {
                throw new Refusal(name + " has a faulty manifest: " + e.getMessage(), "Build it with bnd.");
            }
        });
        if (felix.adapt(FrameworkWiring.class).resolveBundles(names.keySet())) {
            return;
        }
        for (Bundle bundle : felix.getBundleContext().getBundles()) {
            offered.addAll(bundle.adapt(BundleRevision.class).getDeclaredCapabilities(null));
        }
        // A bundle that fails only because another does is not named.
        names.forEach((bundle, name) -> {
            for (BundleRequirement need : bundle.adapt(BundleRevision.class).getDeclaredRequirements(null)) {
                if (UnmetImport.isMandatory(need) && offered.stream().noneMatch(need::matches)) {
                    throw explain(name, need);
                }
            }
        });
        names.keySet().removeIf(bundle -> bundle.getState() != Bundle.INSTALLED);
        throw new Refusal(
                String.join(", ", names.values()) + " would see two versions of one package",
                "Have each bundle keep its libraries inside it, and export none of their packages.");
    }

    private Refusal explain(String bundle, BundleRequirement need) {
        String filter = need.getDirectives().getOrDefault("filter", "");
        if (need.getNamespace().equals("osgi.ee")) {
            return new Refusal(
                    bundle + " is built for another Java than this one, which is "
                            + Runtime.version().feature(),
                    "Compile it with --release " + Runtime.version().feature() + ".");
        }
        if (!need.getNamespace().equals(PACKAGE)) {
            return new Refusal(
                    bundle + " needs the capability " + need.getNamespace() + ", and no bundle has one that fits "
                            + filter,
                    "Add a bundle that has, or drop the requirement from its manifest.");
        }
        String name = UnmetImport.packageOf(need);
        String start = bundle + " needs the package " + name;
        List<BundleCapability> exports = offered.stream()
                .filter(offer -> name.equals(offer.getAttributes().get(PACKAGE)))
                .toList();
        if (exports.isEmpty()) {
            return new Refusal(
                    start + ", which no bundle of this distribution has",
                    "Add the feature or the bundle that has it, or do not leave that out.");
        }
        if (exports.stream().allMatch(export -> export.getAttributes().containsKey("muster"))) {
            return new Refusal(start + ", which is internal to Muster", "Build it against the API bundles alone.");
        }
        return new Refusal(
                start + " in version " + UnmetImport.versionsOf(need)
                        + ", and this distribution has "
                        + exports.stream()
                                .map(export ->
                                        String.valueOf(export.getAttributes().get("version")))
                                .collect(Collectors.joining(" and ")),
                "Build it against this Muster, or take a release of it that fits.");
    }
}
