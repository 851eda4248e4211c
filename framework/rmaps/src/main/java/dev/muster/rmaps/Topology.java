package dev.muster.rmaps;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The part of a machine that its daemon may use. A core or socket that is partly allowed is just its allowed part. */
public final class Topology {
    /**
     * A hardware thread.
     *
     * @param id the kernel's number for it
     * @param core the same for the threads of one core, and for no other of the machine
     */
    public record Cpu(int id, int core, int numa, int socket) {}

    /** By socket, then NUMA node, then core: the order in which parts are counted. */
    private final List<Cpu> cpus;

    public Topology(List<Cpu> cpus) {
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
        return new Topology(in.list(r -> new Cpu(r.integer(), r.integer(), r.integer(), r.integer())));
    }

    public void write(WireWriter out) {
        out.list(
                cpus,
                (w, cpu) -> w.number(cpu.id).number(cpu.core).number(cpu.numa).number(cpu.socket));
    }

    public int count(Level level) {
        Set<Integer> parts = new HashSet<>();
        for (Cpu cpu : cpus) {
            parts.add(partOf(cpu, level));
        }
        return parts.size();
    }

    private static int partOf(Cpu cpu, Level level) {
        return switch (level) {
            case HWTHREAD -> cpu.id;
            case CORE -> cpu.core;
            case NUMA -> cpu.numa;
            case PACKAGE -> cpu.socket;
            case NODE -> 0;
        };
    }

    /** Returns the parts of that kind, in order. */
    public List<Topology> parts(Level level) {
        Map<Integer, List<Cpu>> groups = new LinkedHashMap<>();
        for (Cpu cpu : cpus) {
            groups.computeIfAbsent(partOf(cpu, level), _ -> new ArrayList<>()).add(cpu);
        }
        List<Topology> parts = new ArrayList<>();
        for (List<Cpu> group : groups.values()) {
            parts.add(new Topology(group));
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
        return new Topology(rest);
    }
}
