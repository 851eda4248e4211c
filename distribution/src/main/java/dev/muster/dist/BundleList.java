package dev.muster.dist;

import static java.util.Objects.requireNonNull;

import dev.muster.boot.IndexedBundle;
import dev.muster.mca.ComponentInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the lines of {@code lib/bundles.list}, from headers that have no quoted commas left. */
final class BundleList {
    private final Map<String, Map<String, String>> headersOfJar = new LinkedHashMap<>();
    private final Map<String, String> exporters = new HashMap<>();

    void add(String jar, Map<String, String> headers) {
        headersOfJar.put(jar, headers);
        packages(jar, "Export-Package").forEach(name -> exporters.put(name, jar));
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        headersOfJar.forEach((jar, headers) -> lines.add(IndexedBundle.line(
                jar,
                ComponentInfo.declaredIn(headers.getOrDefault("Provide-Capability", ""), ""),
                addNeeds(jar, new LinkedHashSet<>()),
                headers)));
        return lines;
    }

    private Set<String> addNeeds(String jar, Set<String> found) {
        for (String name : packages(jar, "Import-Package")) {
            String exporter = exporters.get(name);
            if (exporter != null && found.add(exporter)) {
                addNeeds(exporter, found);
            }
        }
        return found;
    }

    private List<String> packages(String jar, String header) {
        return Stream.of(requireNonNull(headersOfJar.get(jar))
                        .getOrDefault(header, "")
                        .split(",", -1))
                .filter(clause -> !clause.isEmpty())
                .map(clause -> clause.split(";", -1)[0])
                .toList();
    }
}
