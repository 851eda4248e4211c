package dev.muster.boot;

import dev.muster.mca.ComponentInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * A line of {@code lib/bundles.list}: a built-in bundle's jar, components and OSGi headers. The file is made with the
 * installation, so that a start opens no jar, and parses the headers of only the bundles that it installs.
 *
 * @param needs the jars of the bundles that it imports from, directly or not, with spaces between
 */
public record IndexedBundle(String jar, List<ComponentInfo> components, String needs, String encodedHeaders) {
    public static final String FILE = "lib/bundles.list";

    public static String line(
            String jar, List<ComponentInfo> components, Collection<String> needs, Map<String, String> headers) {
        String declared = components.stream()
                .map(c -> String.join(
                        " ", c.framework(), c.name(), Integer.toString(c.priority()), c.className(), c.variable()))
                .collect(Collectors.joining(","));
        StringJoiner line = new StringJoiner("\t").add(jar).add(declared).add(String.join(" ", needs));
        headers.forEach((name, value) -> line.add(name).add(value));
        return line.toString();
    }

    static IndexedBundle parse(String line) {
        String[] fields = line.split("\t", 4);
        List<ComponentInfo> components = new ArrayList<>();
        for (String declared : fields[1].isEmpty() ? new String[0] : fields[1].split(",", -1)) {
            String[] words = declared.split(" ", -1);
            components.add(
                    new ComponentInfo(words[0], words[1], Integer.parseInt(words[2]), words[3], fields[0], words[4]));
        }
        return new IndexedBundle(fields[0], components, fields[2], fields[3]);
    }

    Map<String, String> headers() {
        String[] fields = encodedHeaders.split("\t", -1);
        Map<String, String> headers = new HashMap<>();
        for (int i = 0; i < fields.length; i += 2) {
            headers.put(fields[i], fields[i + 1]);
        }
        return headers;
    }
}
