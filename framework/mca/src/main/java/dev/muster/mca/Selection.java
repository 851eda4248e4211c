package dev.muster.mca;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a framework's own parameter says: {@code a,b} or {@code ^a,b}. */
public record Selection(boolean excludes, List<String> names) {
    private static final Map<String, String> OPEN_MPI_NAMES = Map.of("routed-radix", "tree", "plm-rsh", "ssh");

    public static Selection parse(String framework, String text) {
        String list = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        boolean excludes = list.startsWith("^");
        List<String> names = new ArrayList<>();
        for (String item : list.substring(excludes ? 1 : 0).split(",", -1)) {
            String name = item.strip();
            if (name.startsWith("^")) {
                throw new Refusal(
                        framework + " cannot be '" + text + "'",
                        "List the components to use, or put one ^ before a list of those to leave out.");
            }
            name = OPEN_MPI_NAMES.getOrDefault(framework + "-" + name, name);
            if (!name.isEmpty() && !names.contains(name)) {
                names.add(name);
            }
        }
        return new Selection(excludes || names.isEmpty(), names);
    }

    /** Returns the framework's components that this allows, the preferred first, or refuses a name that is wrong. */
    public List<ComponentInfo> among(String framework, Catalog catalog, String source) {
        List<ComponentInfo> all = new ArrayList<>(catalog.ranked(framework));
        List<String> choices = new ArrayList<>();
        for (ComponentInfo component : all) {
            choices.add(component.name());
        }
        List<ComponentInfo> named = new ArrayList<>();
        for (String name : names) {
            if (choices.contains(name)) {
                named.add(all.get(choices.indexOf(name)));
                continue;
            }
            // It may be in a jar that could not be used.
            StringBuilder leftOut = new StringBuilder();
            for (Plugin plugin : catalog.plugins()) {
                if (!plugin.problem().isEmpty()) {
                    leftOut.append("\n  ").append(plugin.whyLeftOut());
                }
            }
            if (!excludes || leftOut.isEmpty()) {
                throw new Refusal(
                        framework + " has no component '" + name + "' (from " + source + ")" + leftOut,
                        Spelling.suggestion(name, choices) + "The choices are: " + String.join(", ", choices) + ".");
            }
        }
        all.removeIf(component -> names.contains(component.name()));
        return excludes ? all : named;
    }
}
