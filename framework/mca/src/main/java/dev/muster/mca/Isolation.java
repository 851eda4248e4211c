package dev.muster.mca;

import java.util.Collection;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Lets plug-ins be wired only to the API, the JDK and each other, and Muster's own bundles never to a plug-in. The mark on
 * internal packages would not do that: bnd copies it into the imports of a bundle that uses one.
 */
final class Isolation implements ResolverHookFactory, ResolverHook {
    @Override
    public ResolverHook begin(Collection<BundleRevision> triggers) {
        return this;
    }

    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        if (isPlugin(requirement.getRevision())) {
            candidates.removeIf(offer -> !isOpenToPlugins(offer));
            // A plug-in's own copy of an API package would give it types that Muster does not know.
            if (candidates.stream().anyMatch(offer -> !isFromPlugin(offer))) {
                candidates.removeIf(Isolation::isFromPlugin);
            }
        } else {
            candidates.removeIf(Isolation::isFromPlugin);
        }
    }

    static boolean isOpenToPlugins(BundleCapability offer) {
        return isFromPlugin(offer) || isPublic(offer);
    }

    static boolean isFromPlugin(BundleCapability offer) {
        return isPlugin(offer.getRevision());
    }

    private static boolean isPlugin(BundleRevision revision) {
        return revision.getBundle().getLocation().startsWith(Plugin.LOCATION_PREFIX);
    }

    private static boolean isPublic(BundleCapability offer) {
        if (offer.getAttributes().get(BundleRevision.PACKAGE_NAMESPACE) instanceof String name) {
            return name.startsWith("dev.muster.")
                    ? !offer.getAttributes().containsKey("muster")
                    : name.startsWith("org.slf4j") || name.startsWith("org.osgi.") || isOfTheJdk(name);
        }
        // Require-Bundle and Fragment-Host would bring every package of a bundle.
        return !offer.getNamespace().equals(BundleRevision.BUNDLE_NAMESPACE)
                && !offer.getNamespace().equals(BundleRevision.HOST_NAMESPACE);
    }

    private static boolean isOfTheJdk(String name) {
        return ModuleLayer.boot().modules().stream()
                .anyMatch(module -> module.getPackages().contains(name));
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {}

    @Override
    public void end() {}
}
