package dev.muster.mca;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A component as its bundle's manifest declares it.
 *
 * @param location its bundle's, in the OSGi framework
 * @param variable without which it cannot apply, or empty
 * @param watched for a dialect, what the names of the variables start with that it reads unasked, and as {@code NAME=VALUE} the settings among them that change nothing
 */
public record ComponentInfo(
        String framework,
        String name,
        int priority,
        String className,
        String location,
        String variable,
        List<String> watched) {
    private static final String WATCHES = "dev.muster.watches";

    public ComponentInfo(
            String framework, String name, int priority, String className, String location, String variable) {
        this(framework, name, priority, className, location, variable, List.of());
    }

    /** Returns the components in a {@code Provide-Capability} header. */
    public static List<ComponentInfo> declaredIn(String header, String location) {
        List<ComponentInfo> components = new ArrayList<>();
        for (Map<String, String> attributes : capabilities(header, Provides.NAMESPACE)) {
            List<String> watched = new ArrayList<>();
            for (Map<String, String> watches : capabilities(header, WATCHES)) {
                if (required(watches, "class").equals(attributes.get("class"))) {
                    watched.addAll(splitOutsideQuotes(required(watches, "prefixes"), ','));
                    if (!watches.getOrDefault("except", "").isEmpty()) {
                        watched.addAll(splitOutsideQuotes(required(watches, "except"), ','));
                    }
                }
            }
            components.add(new ComponentInfo(
                    required(attributes, "framework"),
                    selectable(required(attributes, "name")),
                    Integer.parseInt(required(attributes, "priority")),
                    required(attributes, "class"),
                    location,
                    attributes.getOrDefault("variable", ""),
                    watched));
        }
        return components;
    }

    /** Returns the attributes of each capability in a namespace. */
    private static List<Map<String, String>> capabilities(String header, String namespace) {
        List<Map<String, String>> capabilities = new ArrayList<>();
        for (String clause : splitOutsideQuotes(header, ',')) {
            List<String> parts = splitOutsideQuotes(clause, ';');
            if (parts.getFirst().equals(namespace)) {
                Map<String, String> attributes = new HashMap<>();
                for (String part : parts.subList(1, parts.size())) {
                    String[] pair = part.split("=", 2);
                    attributes.put(
                            pair[0].split(":", -1)[0].strip(),
                            pair[pair.length - 1].replace("\"", "").strip());
                }
                capabilities.add(attributes);
            }
        }
        return capabilities;
    }

    public boolean watches(String variableName) {
        for (String prefix : watched) {
            if (variableName.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Returns why it cannot apply on the node, if that is known without loading it. */
    public Optional<String> ruledOut(Node node) {
        return variable.isEmpty() ? Optional.empty() : ruledOut(node.environment());
    }

    public Optional<String> ruledOut(Environment environment) {
        String[] names = variable.split("\\|", -1);
        for (String one : names) {
            if (one.isEmpty() || environment.text(one).isPresent()) {
                return Optional.empty();
            }
        }
        return Optional.of(names[0] + " is not set");
    }

    /** Puts the higher priority first. Names settle a tie, so that every process makes the same choice. */
    int byPreference(ComponentInfo other) {
        return priority != other.priority ? Integer.compare(other.priority, priority) : name.compareTo(other.name);
    }

    /** Such as "grpcomm-tree". */
    public String fullName() {
        return framework + "-" + name;
    }

    public boolean isPlugin() {
        return location.startsWith(Plugin.LOCATION_PREFIX);
    }

    /** Its full name and its jar. */
    String describe() {
        return fullName() + " (" + jarAt(location) + ")";
    }

    static String jarAt(String location) {
        return location.replace(Plugin.LOCATION_PREFIX, "").replace("%25", "%");
    }

    /** What the names of its parameters start with. */
    public String parameterPrefix() {
        return (framework + "_" + name + "_").replace('-', '_');
    }

    /** What users type is folded to this form, so a component with another name could not be chosen or left out. */
    private static String selectable(String name) {
        boolean valid = !name.isEmpty();
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            valid &= (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '-';
        }
        if (!valid) {
            throw new IllegalArgumentException(
                    "a component's name is lower-case letters, digits and dashes, not '" + name + "'");
        }
        return name;
    }

    private static String required(Map<String, String> attributes, String name) {
        String value = attributes.get(name);
        if (value == null) {
            throw new IllegalArgumentException("its " + Provides.NAMESPACE + " capability has no " + name);
        }
        return value;
    }

    private static List<String> splitOutsideQuotes(String text, char separator) {
        List<String> parts = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || (text.charAt(i) == separator && !quoted)) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            } else if (text.charAt(i) == '"') {
                quoted = !quoted;
            }
        }
        return parts;
    }
}
