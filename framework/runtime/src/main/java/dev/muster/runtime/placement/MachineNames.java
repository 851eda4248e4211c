package dev.muster.runtime.placement;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.ras.Host;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which names mean one machine, and calls that machine by the first of them. */
final class MachineNames {
    static final Parameter<Duration> LOOKUP_TIMEOUT = Parameter.seconds(
            "ras_base_lookup_timeout", 2, "Seconds for finding out which names mean one machine; 0 looks none up");

    private static final List<String> OWN = List.of(NameService.OWN_ADDRESS);

    private final Node node;
    private final NameService service;
    private final Set<String> names = new LinkedHashSet<>();
    private final Set<String> ownNames = new HashSet<>();
    private final Map<String, List<String>> addresses = new HashMap<>();

    /** Leads from a name, in one or more steps, to its machine's first name, which has no entry. */
    private final Map<String, String> earlierNames = new HashMap<>();

    private @Nullable String localName;

    MachineNames(Node node, NameService service) {
        this.node = node;
        this.service = service;
    }

    /** Takes in more names, which count as coming before those that it has. Earlier merges are then out of date. */
    void learn(List<Host> mentions) {
        List<String> known = new ArrayList<>(names);
        Set<String> fresh = new HashSet<>();
        for (Host mention : mentions) {
            String name = mention.name();
            if (!names.contains(name) && fresh.add(name) && isOwn(name)) {
                ownNames.add(name);
                addresses.put(name, OWN);
            }
        }
        names.clear();
        for (Host mention : mentions) {
            names.add(mention.name());
        }
        names.addAll(known);
        if (remoteNamesDifferInShape()) {
            lookUp();
        }
        group();
    }

    /** Names that differ only in their digits, such as node1 and node2, are different machines. */
    private boolean remoteNamesDifferInShape() {
        String first = null;
        for (String name : names) {
            if (!ownNames.contains(name)) {
                String shape = withoutDigits(name);
                if (first != null && !first.equals(shape)) {
                    return true;
                }
                first = shape;
            }
        }
        return false;
    }

    private static String withoutDigits(String name) {
        StringBuilder shape = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (!Character.isDigit(name.charAt(i))) {
                shape.append(name.charAt(i));
            }
        }
        return shape.toString();
    }

    private void lookUp() {
        List<String> unknown = new ArrayList<>();
        for (String name : names) {
            if (addresses.putIfAbsent(name, List.of()) == null) {
                unknown.add(name);
            }
        }
        Duration limit = node.get(LOOKUP_TIMEOUT);
        if (!unknown.isEmpty() && limit.isPositive()) {
            addresses.putAll(service.lookUp(unknown, limit));
        }
    }

    private void group() {
        earlierNames.clear();
        Map<String, String> holders = new HashMap<>();
        Map<String, Integer> positions = new HashMap<>();
        for (String name : names) {
            for (String address : addresses.getOrDefault(name, List.of())) {
                positions.putIfAbsent(name, positions.size());
                String one = firstName(holders.computeIfAbsent(address, _ -> name));
                String other = firstName(name);
                int order = positions.getOrDefault(one, 0) - positions.getOrDefault(other, 0);
                if (order != 0) {
                    earlierNames.put(order < 0 ? other : one, order < 0 ? one : other);
                }
            }
        }
        String local = holders.get(NameService.OWN_ADDRESS);
        localName = local == null ? null : firstName(local);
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

    /** Whether the head itself starts the ranks of a host that {@link #merge} returned. */
    boolean isServedByHead(Host host) {
        return isLocal(host) && !service.getsDaemon(host.name());
    }

    String firstName(String name) {
        // A mapper may ask by a name that is in no list.
        if (localName != null && !names.contains(name) && isOwn(name)) {
            return localName;
        }
        String earlier = earlierNames.get(name);
        return earlier == null ? name : firstName(earlier);
    }

    private boolean isOwn(String name) {
        return name.equals(node.hostName()) || service.isThisMachine(name);
    }
}
