package dev.muster.mca;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** The import that keeps a plug-in from resolving, and what to do about it. Each is one line. */
public record UnmetImport(String problem, String remedy) {
    private static final String PACKAGE = BundleRevision.PACKAGE_NAMESPACE;
    private static final Pattern NAME = Pattern.compile("\\(osgi\\.wiring\\.package=([^)]+)");
    private static final Pattern FLOOR = Pattern.compile("(?<!!)\\(version>=([^)]+)");
    private static final Pattern CEILING = Pattern.compile("!\\(version>=([^)]+)");

    /** Looks through the imports of the plug-in, and of the libraries that it needs. */
    static Optional<UnmetImport> of(Bundle plugin, Bundle[] installed) {
        List<BundleCapability> exports = new ArrayList<>();
        for (Bundle bundle : installed) {
            exports.addAll(bundle.adapt(BundleRevision.class).getDeclaredCapabilities(PACKAGE));
        }
        return search(plugin, "it", exports, new HashSet<>());
    }

    private static Optional<UnmetImport> search(
            Bundle bundle, String subject, List<BundleCapability> exports, Set<Bundle> seen) {
        if (bundle.getState() != Bundle.INSTALLED || !seen.add(bundle)) {
            return Optional.empty();
        }
        List<Bundle> providers = new ArrayList<>();
        for (BundleRequirement need : bundle.adapt(BundleRevision.class).getDeclaredRequirements(PACKAGE)) {
            if (isMandatory(need)) {
                List<BundleCapability> named = exports.stream()
                        .filter(export ->
                                packageOf(need).equals(export.getAttributes().get(PACKAGE)))
                        .toList();
                Optional<BundleCapability> fitting = named.stream()
                        .filter(Isolation::isOpenToPlugins)
                        .filter(need::matches)
                        .findFirst();
                if (fitting.isEmpty()) {
                    return Optional.of(explain(subject, need, named));
                }
                providers.add(fitting.get().getRevision().getBundle());
            }
        }
        return providers.stream()
                .flatMap(library -> search(library, "its library " + jarOf(library), exports, seen).stream())
                .findFirst();
    }

    private static UnmetImport explain(String subject, BundleRequirement need, List<BundleCapability> named) {
        String name = packageOf(need);
        String needs = subject + " needs the package " + name;
        List<BundleCapability> open =
                named.stream().filter(Isolation::isOpenToPlugins).toList();
        boolean ofMuster = name.startsWith("dev.muster.");
        if (open.isEmpty() && !ofMuster) {
            return new UnmetImport(
                    needs + ", which no bundle among the plug-ins exports",
                    "Put that library's bundle beside the plug-in, on each host that loads it, or embed the library");
        }
        // bnd asks for no version of a package that its bundle does not export.
        if (open.isEmpty() && (!named.isEmpty() || find(FLOOR, need).isEmpty())) {
            return new UnmetImport(
                    needs + ", which is internal to Muster", "Change it to use only the API in share/muster/maven");
        }
        needs += " in version " + versionsOf(need);
        if (open.isEmpty() || !open.stream().allMatch(Isolation::isFromPlugin)) {
            String has = open.stream()
                    .filter(export -> !Isolation.isFromPlugin(export))
                    .map(export -> String.valueOf(export.getAttributes().get(Constants.VERSION_ATTRIBUTE)))
                    .findFirst()
                    .orElse("no such package");
            return new UnmetImport(
                    needs + ", and the API of this Muster has " + has,
                    "Rebuild it for this Muster, or use the Muster that it was built for");
        }
        return new UnmetImport(
                needs + ", and "
                        + open.stream()
                                .map(export -> jarOf(export.getRevision().getBundle()) + " has "
                                        + export.getAttributes().get(Constants.VERSION_ATTRIBUTE))
                                .collect(Collectors.joining(" and ")),
                "Put a version of that library that fits beside the plug-in, or embed one");
    }

    /** Whether its bundle cannot resolve without it. */
    public static boolean isMandatory(BundleRequirement need) {
        return need.getDirectives().getOrDefault("resolution", "mandatory").equals("mandatory")
                && need.getDirectives().getOrDefault("effective", "resolve").equals("resolve");
    }

    /** The package that an import names. */
    public static String packageOf(BundleRequirement need) {
        return find(NAME, need).orElse("");
    }

    /** The versions that an import takes, such as "1.0.0 up to but not 2.0.0". */
    public static String versionsOf(BundleRequirement need) {
        return find(FLOOR, need).orElse("0")
                + find(CEILING, need)
                        .map(ceiling -> " up to but not " + ceiling)
                        .orElse(" or later");
    }

    private static Optional<String> find(Pattern pattern, BundleRequirement need) {
        return pattern.matcher(need.getDirectives().getOrDefault(Constants.FILTER_DIRECTIVE, ""))
                .results()
                .map(match -> match.group(1))
                .findFirst();
    }

    private static String jarOf(Bundle bundle) {
        return ComponentInfo.jarAt(bundle.getLocation());
    }
}
