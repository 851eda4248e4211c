package dev.muster.rmaps;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a machine that its daemon may use. A core or socket that is partly allowed is just its allowed part.
 *
 * <p>Every topology has threads, cores, NUMA nodes and sockets. A {@linkplain #isFull full} one, which is read only for a job that
 * needs it, also has caches, kinds of cores, memory and devices. {@link TopologyBuilder} makes one.
 */
public final class Topology {
    /**
     * A hardware thread.
     *
     * @param id the kernel's number for it
     * @param core the same for the threads of one core, and for no other of the machine
     * @param numa the kernel's number for its NUMA node, or {@link #NO_NUMA_NODE}
     */
    public record Cpu(int id, int core, int numa, int socket) {}

    /**
     * The cores of one design or speed.
     *
     * @param name the same for the kinds of one design, such as {@code IntelCore} or {@code 3900 MHz}; or ""
     */
    public record CoreKind(String name, Ranges cpus) {}

    /**
     * Memory that the daemon may use. A node that is the {@link Cpu#numa} of no CPU is further memory, such as HBM or a GPU's.
     *
     * @param id the kernel's number for it
     * @param bytes its size, or 0 if it has no memory, or -1 if the size is not known
     * @param kind hwloc's word, such as {@code DRAM}, {@code HBM} or {@code GPUMemory}, or ""
     * @param nearCpus the CPUs nearest to it, including those that the daemon may not use
     */
    public record NumaNode(int id, long bytes, String kind, Ranges nearCpus) {}

    /** For a CPU that is in none of the machine's NUMA nodes, as when its own is offline. */
    public static final int NO_NUMA_NODE = -1;

    private static final int IN_NO_PART = Integer.MIN_VALUE;

    /** By socket, then NUMA node, then core: the order in which parts are counted. */
    private final List<Cpu> cpus;

    private final @Nullable TopologyDetails details;

    public Topology(List<Cpu> cpus) {
        this(cpus, null);
    }

    private Topology(List<Cpu> cpus, @Nullable TopologyDetails details) {
        this.details = details;
        List<Cpu> sorted = new ArrayList<>(cpus);
        sorted.sort(Topology::compare);
        this.cpus = List.copyOf(sorted);
    }

    private static int compare(Cpu a, Cpu b) {
        if (a.socket != b.socket) {
            return Integer.compare(a.socket, b.socket);
        }
        if (a.numa != b.numa) {
            return Integer.compare(a.numa, b.numa);
        }
        return a.core != b.core ? Integer.compare(a.core, b.core) : Integer.compare(a.id, b.id);
    }

    /** A machine of equal sockets, each one NUMA node, whose threads are numbered in order. */
    public static Topology uniform(int sockets, int coresPerSocket, int threadsPerCore) {
        List<Cpu> cpus = new ArrayList<>();
        for (int id = 0; id < sockets * coresPerSocket * threadsPerCore; id++) {
            int core = id / threadsPerCore;
            cpus.add(new Cpu(id, core, core / coresPerSocket, core / coresPerSocket));
        }
        return new Topology(cpus);
    }

    public static Topology read(WireReader in) {
        List<Cpu> cpus = in.list(r -> new Cpu(r.integer(), r.integer(), r.integer(), r.integer()));
        return new Topology(cpus, in.flag() ? TopologyDetails.read(in) : null);
    }

    public void write(WireWriter out) {
        out.list(
                cpus,
                (w, cpu) -> w.number(cpu.id).number(cpu.core).number(cpu.numa).number(cpu.socket));
        out.flag(details != null);
        if (details != null) {
            details.write(out);
        }
    }

    Topology with(TopologyDetails others) {
        return new Topology(cpus, others);
    }

    /** Returns a full topology that also carries a named value, such as what its daemon knows of the node's drivers. */
    public Topology withInfo(String name, Bytes value) {
        WireWriter copy = new WireWriter();
        (details == null ? new TopologyDetails() : details).write(copy);
        TopologyDetails others = TopologyDetails.read(new WireReader(copy.toBytes()));
        others.info.put(name, value);
        return with(others);
    }

    public Optional<Bytes> info(String name) {
        return Optional.ofNullable(details == null ? null : details.info.get(name));
    }

    /** Whether caches, kinds of cores, memory and devices were looked for. If not, it has none of them. */
    public boolean isFull() {
        return details != null;
    }

    /** Whether any of its CPUs is in a part of that kind. */
    public boolean has(Level level) {
        return count(level) > 0;
    }

    public int count(Level level) {
        Set<Integer> parts = new HashSet<>();
        for (Cpu cpu : cpus) {
            parts.add(partOf(cpu, level));
        }
        keepRealParts(parts, level);
        return parts.size();
    }

    private static void keepRealParts(Set<Integer> parts, Level level) {
        parts.remove(IN_NO_PART);
        if (level == Level.NUMA && parts.size() > 1) {
            parts.remove(NO_NUMA_NODE);
        }
    }

    private int partOf(Cpu cpu, Level level) {
        return switch (level) {
            case HWTHREAD -> cpu.id;
            case CORE -> cpu.core;
            case NUMA -> cpu.numa;
            case PACKAGE -> cpu.socket;
            case NODE -> 0;
            case L1CACHE, L2CACHE, L3CACHE -> details == null ? IN_NO_PART : details.cacheOf(cpu.id, level, IN_NO_PART);
        };
    }

    /**
     * Returns the parts of that kind, in order. A CPU that lacks a cache of that level is in none, and so is one that lacks a
     * NUMA node while others here have one. It refuses a level of cache that the whole machine lacks.
     */
    public List<Topology> parts(Level level) {
        Map<Integer, List<Cpu>> groups = new LinkedHashMap<>();
        for (Cpu cpu : cpus) {
            groups.computeIfAbsent(partOf(cpu, level), _ -> new ArrayList<>()).add(cpu);
        }
        if (level.isCache() && (details == null || !details.hasCache(level))) {
            throw new Refusal(
                    "the host's topology shows no " + level.noun(), "Name another part, such as numa or socket.");
        }
        keepRealParts(groups.keySet(), level);
        List<Topology> parts = new ArrayList<>();
        for (List<Cpu> group : groups.values()) {
            parts.add(new Topology(group, details));
        }
        return parts;
    }

    /** The kernel's numbers for its hardware threads. */
    public Ranges cpus() {
        int[] ids = new int[cpus.size()];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = cpus.get(i).id;
        }
        return Ranges.of(ids);
    }

    /** Returns the part that lacks those hardware threads. */
    public Topology without(Ranges held) {
        List<Cpu> rest = new ArrayList<>(cpus);
        rest.removeIf(cpu -> held.contains(cpu.id));
        return new Topology(rest, details);
    }

    /** Returns the part that has only those hardware threads. */
    public Topology within(Ranges kept) {
        return without(cpus().without(kept));
    }

    /** Its hardware threads, in the order in which parts are counted. */
    public List<Cpu> threads() {
        return cpus;
    }

    /** The kinds of cores of the whole machine, from the most frugal to the most powerful. If all are alike, there is one or none. */
    public List<CoreKind> coreKinds() {
        return details == null ? List.of() : List.copyOf(details.coreKinds);
    }

    /** The NUMA nodes of the whole machine whose memory the daemon may use, by their numbers. */
    public List<NumaNode> numaNodes() {
        return details == null ? List.of() : List.copyOf(details.numaNodes);
    }

    /** All GPUs of the whole machine in PCI order, whether or not a job may use them. A GPU's number is its place here. */
    public List<Device> gpus() {
        return details == null ? List.of() : List.copyOf(details.gpus);
    }

    /** The network adapters of the whole machine in PCI order. */
    public List<Device> nics() {
        return details == null ? List.of() : List.copyOf(details.nics);
    }
}
