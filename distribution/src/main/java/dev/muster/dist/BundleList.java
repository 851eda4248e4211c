package dev.muster.dist;

import dev.muster.core.WireWriter;
import dev.muster.installed.IndexedBundle;
import dev.muster.mca.ComponentInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes {@code lib/bundles.list}, from headers that have no quoted commas left. */
final class BundleList {
    private static final Set<String> USUAL_FRAMEWORKS =
            Set.of("errmgr", "grpcomm", "iof", "odls", "oob", "plm", "pmi", "ras", "rmaps", "routed", "sensor");

    private final Map<String, Map<String, String>> headersOfJar = new LinkedHashMap<>();

    void add(String jar, Map<String, String> headers) {
        headersOfJar.put(jar, headers);
    }

    byte[] encode() {
        Set<String> usual = importsOf(BundleList::isUsual);
        return new WireWriter()
                .list(
                        headersOfJar.entrySet(),
                        (out, jar) -> IndexedBundle.of(
                                        jar.getKey(),
                                        components(jar.getValue()),
                                        !imports(jar.getValue()).allMatch(usual::contains),
                                        jar.getValue())
                                .write(out))
                .toBytes()
                .toArray();
    }

    /** What the components of an ordinary job import. With no ranges of versions, the clauses serve as exports too. */
    String usualImports() {
        return String.join(",", importsOf(BundleList::isUsual));
    }

    /** What only the other components import. */
    String otherImports() {
        Set<String> others = importsOf(components -> !components.isEmpty());
        others.removeAll(importsOf(BundleList::isUsual));
        return String.join(",", others);
    }

    /** The simulator's bundle has several components. */
    private static boolean isUsual(List<ComponentInfo> components) {
        return components.size() == 1
                && USUAL_FRAMEWORKS.contains(components.getFirst().framework());
    }

    private Set<String> importsOf(Predicate<List<ComponentInfo>> bundleHas) {
        return headersOfJar.values().stream()
                .filter(headers -> bundleHas.test(components(headers)))
                .flatMap(BundleList::imports)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Stream<String> imports(Map<String, String> headers) {
        return Stream.of(headers.getOrDefault("Import-Package", "").split(",", -1));
    }

    private static List<ComponentInfo> components(Map<String, String> headers) {
        return ComponentInfo.declaredIn(headers.getOrDefault("Provide-Capability", ""), "");
    }
}
