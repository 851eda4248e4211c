package dev.muster.cli.options;

import dev.muster.core.Ranges;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.TopologyBuilder;
import java.util.List;
import java.util.stream.IntStream;

/** Small machines with caches, kinds of cores and devices. */
public final class Machines {
    /** Two sockets of two NUMA nodes of two L3 caches of two cores. NUMA node 2 has no memory, and node 4 has no CPUs. */
    public static final Topology CHIPLETS = chiplets();

    /** Two fast cores of two threads and different speeds, four frugal ones that share an L2 cache, and two with no L3 cache. */
    public static final Topology HYBRID = hybrid("IntelAtom", "IntelCore");

    /** Two sockets of two cores. The NUMA node of the first is offline. */
    static final Topology OFFLINE_NODE = new TopologyBuilder(new Topology(IntStream.range(0, 4)
                    .mapToObj(id -> new Topology.Cpu(id, id, id < 2 ? Topology.NO_NUMA_NODE : 1, id / 2))
                    .toList()))
            .numaNode(new Topology.NumaNode(1, 1 << 30, "", span(2, 2)))
            .build();

    private Machines() {}

    private static Ranges span(int first, int count) {
        return Ranges.of(IntStream.range(first, first + count).toArray());
    }

    private static Topology chiplets() {
        TopologyBuilder builder = new TopologyBuilder(new Topology(IntStream.range(0, 16)
                .mapToObj(id -> new Topology.Cpu(id, id, id / 4, id / 8))
                .toList()));
        for (int first = 0; first < 16; first += 2) {
            builder.cache(Level.L3CACHE, span(first, 2));
        }
        for (int node = 0; node < 5; node++) {
            builder.numaNode(new Topology.NumaNode(node, node == 2 ? 0 : 1 << 30, "", span(4 * (node % 4), 4)));
        }
        return builder.nic(adapter("0000:01:00.0", 0, "eth0"))
                .nic(adapter("0000:41:00.0", 4, "mlx5_0", "ib0").onFabric())
                .nic(adapter("0000:c1:00.0", 12, "mlx5_1", "ib1").onFabric())
                .gpu(Device.at("0000:81:00.0", Device.Vendor.AMD, span(8, 4)))
                .build();
    }

    private static Device adapter(String address, int firstCpu, String... names) {
        return Device.at(address, Device.Vendor.OTHER, span(firstCpu, 4)).withNames(List.of(names));
    }

    static Topology hybrid(String frugal, String fast) {
        return new TopologyBuilder(new Topology(IntStream.range(0, 10)
                        .mapToObj(id -> new Topology.Cpu(id, id < 4 ? id / 2 : id, 0, 0))
                        .toList()))
                .cache(Level.L2CACHE, span(0, 2))
                .cache(Level.L2CACHE, span(2, 2))
                .cache(Level.L2CACHE, span(4, 4))
                .cache(Level.L2CACHE, span(8, 2))
                .cache(Level.L3CACHE, span(0, 8))
                .coreKind(new Topology.CoreKind(frugal, span(4, 6)))
                .coreKind(new Topology.CoreKind(fast, span(0, 2)))
                .coreKind(new Topology.CoreKind(fast, span(2, 2)))
                .build();
    }
}
