package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.PackedList;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.HealedRoutes;
import dev.muster.routed.shared.Router;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What turns daemons that are up into one tree: an entry for each, by index. Each change makes a new era. */
record Wiring(int era, List<Entry> daemons) implements Directory {
    /** The rack is empty where the hostfile names none. */
    record Entry(Bytes contact, int launcher, String rack, boolean present) {
        static final Entry ABSENT = new Entry(Bytes.EMPTY, Router.HEAD, "", false);
    }

    static Wiring read(WireReader in) {
        return new Wiring(
                in.integer(),
                PackedList.read(in, entry -> new Entry(entry.bytes(), entry.integer(), entry.text(), entry.flag())));
    }

    static Routes alone() {
        return new Routes() {
            @Override
            public int size() {
                return 1;
            }

            @Override
            public int parent(int member) {
                throw new IllegalArgumentException("the root has no parent");
            }

            @Override
            public int[] children(int member) {
                return new int[0];
            }
        };
    }

    /** Takes up the routes on this daemon, and hands the wiring on to its children. */
    void install(Daemon daemon, Links links) {
        Router router = daemon.router();
        Routes routes = router.reachesAnyPeer() ? daemon.treeOver(size()) : launchTree();
        if (!daemons.stream().allMatch(Entry::present)) {
            routes = new HealedRoutes(routes, this::isPresent);
        }
        router.useRoutes(routes, this);
        links.wiredUp();
        Bytes message = PackedList.write(
                        new WireWriter().number(era),
                        daemons,
                        (out, entry) -> out.bytes(entry.contact)
                                .number(entry.launcher)
                                .text(entry.rack)
                                .flag(entry.present))
                .toBytes();
        for (int child : routes.children(router.self())) {
            router.sendToNeighbour(child, Tags.WIRE_UP, message);
        }
        router.resend();
    }

    private Routes launchTree() {
        Map<Integer, Ranges> known = new HashMap<>();
        return new Routes() {
            @Override
            public int size() {
                return daemons.size();
            }

            @Override
            public int parent(int member) {
                return daemons.get(member).launcher;
            }

            @Override
            public int[] children(int member) {
                return known.computeIfAbsent(
                                member,
                                _ -> Ranges.of(IntStream.range(member + 1, size())
                                        .filter(other -> parent(other) == member)
                                        .toArray()))
                        .toArray();
            }
        };
    }

    @Override
    public int size() {
        return daemons.size();
    }

    @Override
    public Bytes contact(int member) {
        return daemons.get(member).contact;
    }

    @Override
    public String rack(int member) {
        return daemons.get(member).rack;
    }

    @Override
    public boolean isPresent(int member) {
        return member < size() && daemons.get(member).present;
    }
}
