package org.example.racks;

import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Which host is in which rack. */
record Layout(Map<String, String> rackOfHost) {
    /** Reads {@code a=node[1-4];b=node5,node6}. Muster turns the exception into a message that names the parameter. */
    static Layout parse(String text) {
        Map<String, String> rackOfHost = new HashMap<>();
        for (String entry : text.toLowerCase(Locale.ROOT).split(";", -1)) {
            if (entry.isBlank()) {
                continue;
            }
            String[] sides = entry.split("=", -1);
            if (sides.length != 2 || sides[0].isBlank() || sides[1].isBlank()) {
                throw new IllegalArgumentException(entry);
            }
            String rack = sides[0].strip();
            for (String host : HostList.parse(sides[1].strip()).names()) {
                if (!rackOfHost.computeIfAbsent(host, _ -> rack).equals(rack)) {
                    throw new IllegalArgumentException(host);
                }
            }
        }
        return new Layout(rackOfHost);
    }

    /** Returns the program's hosts by rack, both in the order in which the user named the hosts. */
    List<List<Integer>> racksOf(Program program) {
        Map<String, List<Integer>> racks = new LinkedHashMap<>();
        List<String> strays = new ArrayList<>();
        for (int host = 0; host < program.hostCount(); host++) {
            String name = program.hostName(host);
            String rack = rackOfHost.isEmpty() ? name : rackOfHost.get(name.toLowerCase(Locale.ROOT));
            if (rack == null) {
                strays.add(name);
            } else {
                racks.computeIfAbsent(rack, _ -> new ArrayList<>()).add(host);
            }
        }
        if (!strays.isEmpty()) {
            throw new Refusal(
                    "rmaps_racks_layout has no rack for " + HostList.of(strays), "Add every host that jobs use.");
        }
        return List.copyOf(racks.values());
    }
}
