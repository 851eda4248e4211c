package dev.muster.client;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.mca.Settings;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The parameters that all ranks must have alike, or else each would wait for messages that the others never send. */
final class SharedSettings {
    private final Map<String, String> values = new HashMap<>();

    static SharedSettings of(Settings settings) {
        SharedSettings shared = new SharedSettings();
        settings.texts().forEach((name, text) -> {
            if (isShared(name) && !text.isBlank()) {
                shared.values.put(name, text.strip().toLowerCase(Locale.ROOT));
            }
        });
        return shared;
    }

    private static boolean isShared(String name) {
        return name.equals(RankSettings.RMCAST.name())
                || ((name.startsWith(RankSettings.ROUTED.name()) || name.startsWith(RankSettings.GRPCOMM.name()))
                        && !name.endsWith("_verbose"));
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
        return values.containsKey(name) ? "'" + values.get(name) + "'" : "not set";
    }
}
