package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.oob.Transport;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every daemon's contact and launcher, by index: what turns daemons that are up into one tree. */
record Wiring(List<Bytes> contacts, List<Integer> launchers) {
    static Wiring read(WireReader in) {
        return new Wiring(in.list(WireReader::bytes), in.list(WireReader::integer));
    }

    /** Takes up the routes on this daemon, and hands the wiring on to its children. */
    void install(Node node, Routed routed, Router router, Links links) {
        Transport transport = links.transport();
        links.wiredUp();
        for (int daemon = 0; daemon < contacts.size(); daemon++) {
            if (daemon != router.self()) {
                transport.learn(ProcessName.daemon(daemon), contacts.get(daemon));
            }
        }
        Routes routes = transport.reachesAnyPeer() ? routed.open(node, contacts.size()) : launchTree();
        router.useRoutes(routes);
        int[] children = routes.children(router.self());
        if (children.length > 0) {
            Bytes message = new WireWriter()
                    .list(contacts, WireWriter::bytes)
                    .list(launchers, (out, launcher) -> out.number(launcher))
                    .toBytes();
            for (int child : children) {
                router.sendToNeighbour(child, Tags.WIRE_UP, message);
            }
        }
    }

    private Routes launchTree() {
        Map<Integer, List<Integer>> children = new HashMap<>();
        for (int daemon = 1; daemon < launchers.size(); daemon++) {
            children.computeIfAbsent(launchers.get(daemon), _ -> new ArrayList<>())
                    .add(daemon);
        }
        return new Routes() {
            @Override
            public int size() {
                return launchers.size();
            }

            @Override
            public int parent(int member) {
                return launchers.get(member);
            }

            @Override
            public int[] children(int member) {
                return Ranges.of(children.getOrDefault(member, List.of())).toArray();
            }
        };
    }
}
