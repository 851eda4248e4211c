package dev.muster.client;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The parameters that all ranks must have alike, or else each would wait for messages that the others never send. */
final class SharedSettings {
    private final Map<String, String> values = new HashMap<>();

    /** Takes what is in effect, so that naming a default makes no difference. */
    static SharedSettings of(Selector selector, Resolver resolver) {
        SharedSettings shared = new SharedSettings();
        for (Framework<?> framework : List.of(RankSettings.ROUTED, RankSettings.RMCAST)) {
            selector.allowedNames(framework).stream()
                    .findFirst()
                    .ifPresent(name -> shared.values.put(framework.name(), name));
        }
        // Each collective picks among them.
        shared.values.put(
                RankSettings.GRPCOMM.name(),
                RankSettings.grpcomms(selector).stream()
                        .map(ComponentInfo::name)
                        .collect(Collectors.joining(",")));
        selector.settings().texts().forEach((name, text) -> {
            if (shapesMessages(name) && !text.strip().equalsIgnoreCase(resolver.defaultText(name))) {
                shared.values.put(name, text.strip().toLowerCase(Locale.ROOT));
            }
        });
        return shared;
    }

    private static boolean shapesMessages(String parameter) {
        return (parameter.startsWith(RankSettings.ROUTED.name() + "_")
                        || parameter.startsWith(RankSettings.GRPCOMM.name() + "_"))
                && !parameter.endsWith("_verbose");
    }

    static SharedSettings read(WireReader in) {
        SharedSettings shared = new SharedSettings();
        for (int left = in.integer(); left > 0; left--) {
            shared.values.put(in.text(), in.text());
        }
        return shared;
    }

    WireWriter write(WireWriter out) {
        return out.list(values.entrySet(), (w, each) -> w.text(each.getKey()).text(each.getValue()));
    }

    /** Says where those of another rank differ, if they do. */
    Optional<String> conflict(int rank, SharedSettings others, int otherRank) {
        Set<String> names = new TreeSet<>(values.keySet());
        names.addAll(others.values.keySet());
        for (String name : names) {
            if (!valueOf(name).equals(others.valueOf(name))) {
                return Optional.of("the parameter " + name + " is " + valueOf(name) + " for rank " + rank + ", and "
                        + others.valueOf(name) + " for rank " + otherRank
                        + "\nGive every rank the same value; look at MUSTER_MCA_" + name
                        + " and at each host's parameter files.");
            }
        }
        return Optional.empty();
    }

    private String valueOf(String name) {
        return values.containsKey(name) ? "'" + values.get(name) + "'" : "the default";
    }
}
