package dev.muster.dist;

import dev.muster.core.WireWriter;
import dev.muster.installed.IndexedBundle;
import dev.muster.mca.ComponentInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes {@code lib/bundles.list}, from headers that have no quoted commas left. */
final class BundleList {
    private final Map<String, Map<String, String>> headersOfJar = new LinkedHashMap<>();

    void add(String jar, Map<String, String> headers) {
        headersOfJar.put(jar, headers);
    }

    byte[] encode() {
        return new WireWriter()
                .list(
                        headersOfJar.entrySet(),
                        (out, jar) -> IndexedBundle.of(jar.getKey(), components(jar.getValue()), jar.getValue())
                                .write(out))
                .toBytes()
                .toArray();
    }

    /** The clauses, each once, by which components import packages. With no ranges of versions, they serve as exports too. */
    String importsOfComponents() {
        return headersOfJar.values().stream()
                .filter(headers -> !components(headers).isEmpty())
                .flatMap(headers ->
                        Stream.of(headers.getOrDefault("Import-Package", "").split(",", -1)))
                .distinct()
                .sorted()
                .collect(Collectors.joining(","));
    }

    private static List<ComponentInfo> components(Map<String, String> headers) {
        return ComponentInfo.declaredIn(headers.getOrDefault("Provide-Capability", ""), "");
    }
}
