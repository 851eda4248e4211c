package dev.muster.server.node;

import dev.muster.posix.process.ProcessTable;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the layout of a machine's processors from the kernel's files. */
public final class Sysfs {
    static final String ROOT = "/sys/devices/system";

    private Sysfs() {}

    /** Where the files are missing, as in some containers, each CPU is a core of the only socket. */
    public static Topology read(String root, BitSet allowed) {
        Map<Integer, Integer> numaOfCpu = new HashMap<>();
        for (int numa : list(root + "/node/online")) {
            for (int cpu : list(root + "/node/node" + numa + "/cpulist")) {
                numaOfCpu.put(cpu, numa);
            }
        }
        // A core or socket is known by its lowest CPU, since the kernel's own ids repeat, or are -1.
        Map<Integer, Integer> coreOfCpu = new HashMap<>();
        Map<Integer, Integer> socketOfCpu = new HashMap<>();
        List<Topology.Cpu> cpus = new ArrayList<>();
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            String folder = root + "/cpu/cpu" + cpu + "/topology/";
            noteSiblings(coreOfCpu, cpu, folder + "thread_siblings_list");
            noteSiblings(socketOfCpu, cpu, folder + "core_siblings_list");
            cpus.add(new Topology.Cpu(
                    cpu,
                    coreOfCpu.getOrDefault(cpu, cpu),
                    numaOfCpu.getOrDefault(cpu, 0),
                    socketOfCpu.getOrDefault(cpu, 0)));
        }
        return new Topology(cpus);
    }

    private static void noteSiblings(Map<Integer, Integer> lowestOfCpu, int cpu, String file) {
        List<Integer> siblings = lowestOfCpu.containsKey(cpu) ? List.of() : list(file);
        for (int sibling : siblings) {
            lowestOfCpu.put(sibling, siblings.getFirst());
        }
    }

    /** Reads a list such as {@code 0-3,8}. */
    private static List<Integer> list(String file) {
        List<Integer> members = new ArrayList<>();
        String text = ProcessTable.read(file).toString().strip();
        for (String range : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            String[] ends = range.split("-", -1);
            for (int member = Integer.parseInt(ends[0]); member <= Integer.parseInt(ends[ends.length - 1]); member++) {
                members.add(member);
            }
        }
        return members;
    }
}
