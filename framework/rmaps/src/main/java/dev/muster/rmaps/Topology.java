package dev.muster.rmaps;

import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
        sorted.sort((a, b) ->
                Arrays.compare(new int[] {a.socket, a.numa, a.core, a.id}, new int[] {b.socket, b.numa, b.core, b.id}));
        this.cpus = List.copyOf(sorted);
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
        return parts(level).size();
    }

    /** Returns the parts of that kind, in order. */
    public List<Topology> parts(Level level) {
        Map<Integer, List<Cpu>> groups = new LinkedHashMap<>();
        for (Cpu cpu : cpus) {
            int key = switch (level) {
                case HWTHREAD -> cpu.id;
                case CORE -> cpu.core;
                case NUMA -> cpu.numa;
                case PACKAGE -> cpu.socket;
                case NODE -> 0;
            };
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(cpu);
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
