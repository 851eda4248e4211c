package dev.muster.runtime.summary;

import dev.muster.core.HostList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Names hosts in messages. */
public final class HostNames {
    private HostNames() {}

    /** Returns the compressed list, in an order that does not depend on who answered first. */
    public static String sorted(Collection<String> hosts) {
        List<String> names = new ArrayList<>(hosts);
        names.sort((a, b) -> {
            int byStem = stem(a).compareTo(stem(b));
            return byStem != 0 ? byStem : a.length() != b.length() ? a.length() - b.length() : a.compareTo(b);
        });
        return names.isEmpty() ? "" : HostList.of(names).toString();
    }

    /** Returns what is left of a host's message when all that differs between hosts with the same trouble is taken out. */
    public static String without(String host, String message) {
        return message.replace(host, "").replaceAll("[0-9]+", "");
    }

    private static String stem(String name) {
        int end = 0;
        while (end < name.length() && !Character.isDigit(name.charAt(end))) {
            end++;
        }
        return name.substring(0, end);
    }
}
