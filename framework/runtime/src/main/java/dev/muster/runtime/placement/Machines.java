package dev.muster.runtime.placement;

import dev.muster.ras.Host;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells which names mean one machine, and calls that machine by the first of them. */
final class Machines {
    private final String ownName;
    private final Predicate<String> isThisMachine;
    private final Map<String, String> firstNames = new HashMap<>();
    private @Nullable String localName;

    Machines(String ownName, Predicate<String> isThisMachine) {
        this.ownName = ownName;
        this.isThisMachine = isThisMachine;
    }

    /** Returns each machine once, where it is first mentioned, with its mentions added up. */
    List<Host> merge(List<Host> mentions) {
        Map<String, Host> merged = new LinkedHashMap<>();
        for (Host mention : mentions) {
            String name = firstName(mention.name());
            Host earlier = merged.get(name);
            merged.put(name, earlier == null ? mention.withName(name) : earlier.plus(mention));
        }
        return new ArrayList<>(merged.values());
    }

    /** For a host that {@link #merge} returned. */
    boolean isLocal(Host host) {
        return host.name().equals(localName);
    }

    String firstName(String name) {
        String first = firstNames.get(name);
        if (first == null) {
            first = name;
            if (name.equals(ownName) || isThisMachine.test(name)) {
                first = localName == null ? name : localName;
                localName = first;
            }
            firstNames.put(name, first);
        }
        return first;
    }
}
