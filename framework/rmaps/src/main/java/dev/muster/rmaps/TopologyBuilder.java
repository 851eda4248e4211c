package dev.muster.rmaps;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.Comparator;

/** Makes a full topology out of a machine's CPUs. All sets of CPUs are in the kernel's numbers. */
public final class TopologyBuilder {
    /** A longer address has a greater domain. Devices that are not on PCI come last. */
    private static final Comparator<Device> PCI_ORDER = Comparator.comparing(
                    (Device device) -> device.pciAddress().isEmpty())
            .thenComparingInt(device -> device.pciAddress().length())
            .thenComparing(Device::pciAddress);

    private final Topology cpus;
    private final TopologyDetails details = new TopologyDetails();

    /** Takes the threads, cores, NUMA nodes and sockets of that topology. */
    public TopologyBuilder(Topology cpus) {
        this.cpus = cpus;
    }

    /** Adds one cache, which those CPUs share. */
    public TopologyBuilder cache(Level level, Ranges sharedBy) {
        if (!level.isCache()) {
            throw new IllegalArgumentException(level + " is not a cache");
        }
        details.addCache(level, sharedBy);
        return this;
    }

    /** Adds a kind of core that is more powerful than those added before. */
    public TopologyBuilder coreKind(Topology.CoreKind kind) {
        details.coreKinds.add(kind);
        return this;
    }

    public TopologyBuilder numaNode(Topology.NumaNode node) {
        details.numaNodes.add(node);
        return this;
    }

    public TopologyBuilder gpu(Device gpu) {
        details.gpus.add(gpu);
        return this;
    }

    public TopologyBuilder nic(Device nic) {
        details.nics.add(nic);
        return this;
    }

    public Topology build() {
        details.gpus.sort(PCI_ORDER);
        details.nics.sort(PCI_ORDER);
        details.numaNodes.sort(Comparator.comparingInt(Topology.NumaNode::id));
        // The topology gets a copy, so that the builder may go on.
        WireWriter copy = new WireWriter();
        details.write(copy);
        return cpus.with(TopologyDetails.read(new WireReader(copy.toBytes())));
    }
}
