package dev.muster.runtime.placement;

import dev.muster.ras.Host;
import dev.muster.ras.Host.Origin;
import dev.muster.ras.HostSyntax;
import dev.muster.ras.NamedHosts;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The lists of hosts that the user gave for each program, with one entry per mention. */
final class HostLists {
    private final List<List<Host>> options = new ArrayList<>();
    private final List<List<Host>> files = new ArrayList<>();
    private final List<Host> ofMapper;

    /** The first program's list that is not empty. */
    private List<Host> first = List.of();

    /** If no program names hosts, those of the mapper stand in for a hostfile. */
    HostLists(PlacementRequest request, Mapper mapper) {
        // Programs may name the same file, and a pipe can be read only once.
        Map<String, List<Host>> read = new HashMap<>();
        for (PlacementRequest.Part part : request.programs()) {
            String file = part.hostfile();
            files.add(
                    file == null ? List.of() : read.computeIfAbsent(file, _ -> HostSyntax.readFile("hostfile", file)));
            options.add(part.hosts() == null ? List.of() : HostSyntax.parseOption(part.hosts()));
            first = first.isEmpty() ? governing(files.size() - 1) : first;
        }
        ofMapper = named(mapper, request.policy());
        if (first.isEmpty()) {
            Collections.fill(files, ofMapper);
        }
    }

    private static List<Host> named(Mapper mapper, Policy policy) {
        Origin origin = new Origin("the file " + policy.file().orElse("of the mapper"), "--host NAME:N");
        List<Host> hosts = new ArrayList<>();
        for (String entry : mapper.hosts()) {
            int at = entry.lastIndexOf('@');
            Host host = Host.stated(entry.substring(at + 1), 1, origin);
            hosts.add(at < 0 ? host : host.withUser(entry.substring(0, at)));
        }
        return hosts;
    }

    /** Returns every mention of a host, those of hostfiles first. */
    List<Host> mentions() {
        List<List<Host>> lists = new ArrayList<>(files);
        lists.addAll(options);
        lists.add(ofMapper);
        IdentityHashMap<List<Host>, Boolean> seen = new IdentityHashMap<>();
        List<Host> mentions = new ArrayList<>();
        for (List<Host> list : lists) {
            if (seen.put(list, true) == null) {
                mentions.addAll(list);
            }
        }
        return mentions;
    }

    List<NamedHosts> merged(MachineNames machines) {
        IdentityHashMap<List<Host>, List<Host>> mergedFiles = new IdentityHashMap<>();
        List<NamedHosts> programs = new ArrayList<>();
        for (int program = 0; program < files.size(); program++) {
            List<Host> file =
                    mergedFiles.computeIfAbsent(files.get(program), list -> List.copyOf(machines.merge(list)));
            programs.add(new NamedHosts(machines.merge(options.get(program)), file));
        }
        return programs;
    }

    /** Returns the program's hostfile, else its --host, else the job's first such list. Shared lists are one object. */
    List<Host> governing(int program) {
        if (!files.get(program).isEmpty()) {
            return files.get(program);
        }
        return options.get(program).isEmpty() ? first : options.get(program);
    }
}
