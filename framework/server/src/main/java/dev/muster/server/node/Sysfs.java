package dev.muster.server.node;

import dev.muster.posix.process.ProcessTable;
import dev.muster.rmaps.Topology;
import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the layout of a machine's processors from the kernel's files, as hwloc would, and from as few of them as it can. */
public final class Sysfs {
    static final String ROOT = "/sys/devices/system";

    /** Far more than any kernel numbers. */
    private static final int MOST_CPUS = 1 << 16;

    /** Old kernels give only masks, and the newest may drop the old names. */
    private static final String[] OF_CORE = {"thread_siblings_list", "core_cpus_list", "thread_siblings", "core_cpus"};

    private static final String[] OF_SOCKET = {
        "core_siblings_list", "package_cpus_list", "core_siblings", "package_cpus"
    };
    private static final String[] OF_NUMA_NODE = {"cpulist", "cpumap"};

    private Sysfs() {}

    /** Where the files are missing or garbled, as in some containers, each CPU is a core of the only socket. */
    public static Topology read(String root, BitSet allowed) {
        Map<Integer, Integer> numaOfCpu = numaNodes(root + "/node");
        // A core or socket is known by its lowest CPU, since the kernel's own ids repeat, or are -1.
        Map<Integer, Integer> coreOfCpu = new HashMap<>();
        Map<Integer, Integer> socketOfCpu = new HashMap<>();
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            noteSiblings(coreOfCpu, cpu, folderOf(root, cpu), OF_CORE);
            noteSiblings(socketOfCpu, cpu, folderOf(root, cpu), OF_SOCKET);
        }
        if (areSiblingsCores(root, coreOfCpu)) {
            coreOfCpu.clear();
        }
        List<Topology.Cpu> cpus = new ArrayList<>();
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            cpus.add(new Topology.Cpu(
                    cpu,
                    coreOfCpu.getOrDefault(cpu, cpu),
                    numaOfCpu.getOrDefault(cpu, numaOfCpu.isEmpty() ? 0 : Topology.NO_NUMA_NODE),
                    socketOfCpu.getOrDefault(cpu, 0)));
        }
        return new Topology(cpus);
    }

    private static String folderOf(String root, int cpu) {
        return root + "/cpu/cpu" + cpu + "/topology/";
    }

    private static Map<Integer, Integer> numaNodes(String folder) {
        BitSet nodes = list(text(folder + "/online"));
        String[] names = nodes.isEmpty() ? new File(folder).list() : null;
        for (int i = 0; names != null && i < names.length; i++) {
            if (names[i].startsWith("node")) {
                nodes.or(list(names[i].substring("node".length())));
            }
        }
        Map<Integer, Integer> numaOfCpu = new HashMap<>();
        BitSet taken = new BitSet();
        for (int numa = nodes.nextSetBit(0); numa >= 0; numa = nodes.nextSetBit(numa + 1)) {
            BitSet cpus = cpusIn(folder + "/node" + numa + "/", OF_NUMA_NODE);
            // Faulty firmware puts a CPU into several.
            if (!cpus.intersects(taken)) {
                taken.or(cpus);
                for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
                    numaOfCpu.put(cpu, numa);
                }
            }
        }
        return numaOfCpu;
    }

    private static void noteSiblings(Map<Integer, Integer> lowestOfCpu, int cpu, String folder, String[] files) {
        if (!lowestOfCpu.containsKey(cpu)) {
            BitSet siblings = cpusIn(folder, files);
            for (int sibling = siblings.nextSetBit(0); sibling >= 0; sibling = siblings.nextSetBit(sibling + 1)) {
                lowestOfCpu.put(sibling, siblings.nextSetBit(0));
            }
        }
    }

    /** The kernel lists the two cores of an AMD Bulldozer's compute unit as threads of one, and gives each its own id. */
    private static boolean areSiblingsCores(String root, Map<Integer, Integer> coreOfCpu) {
        for (Map.Entry<Integer, Integer> thread : coreOfCpu.entrySet()) {
            if (!thread.getKey().equals(thread.getValue())) {
                String own = text(folderOf(root, thread.getKey()) + "core_id");
                String first = text(folderOf(root, thread.getValue()) + "core_id");
                return !own.equals(first) && !own.isEmpty() && !first.isEmpty() && hasComputeUnits(root);
            }
        }
        return false;
    }

    private static boolean hasComputeUnits(String root) {
        String file = root + "/../../../proc/cpuinfo";
        String family = ProcessTable.labelled(file, "cpu family\t:").orElse("");
        return ProcessTable.labelled(file, "vendor_id\t:").orElse("").equals("AuthenticAMD")
                && (family.equals("21") || family.equals("22"));
    }

    /** Reads the first of the files that names any. */
    private static BitSet cpusIn(String folder, String[] files) {
        BitSet cpus = new BitSet();
        for (int i = 0; i < files.length && cpus.isEmpty(); i++) {
            String text = text(folder + files[i]);
            cpus = files[i].endsWith("list") ? list(text) : mask(text);
        }
        return cpus;
    }

    /** Some kernels end a file with a NUL, which {@code trim} removes. */
    private static String text(String file) {
        return ProcessTable.read(file).toLatin1().trim();
    }

    /** Reads a list such as {@code 0-3,8}. Any other text is an empty one. */
    private static BitSet list(String text) {
        BitSet members = new BitSet();
        try {
            for (String range : text.isEmpty() ? new String[0] : text.split(",", -1)) {
                String[] ends = range.split("-", 2);
                int last = Integer.parseInt(ends[ends.length - 1]);
                members.set(Integer.parseInt(ends[0]), Math.min(last, MOST_CPUS) + 1);
            }
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            members.clear();
        }
        return members;
    }

    /** Reads a mask such as {@code ff,00000f00}, which has 32 bits in each word but the first. */
    private static BitSet mask(String text) {
        BitSet members = new BitSet();
        String digits = text.replace(",", "");
        for (int i = 0; i < digits.length(); i++) {
            int digit = Character.digit(digits.charAt(digits.length() - 1 - i), 16);
            if (digit < 0) {
                return new BitSet();
            }
            for (int bit = 0; bit < 4; bit++) {
                members.set(4 * i + bit, (digit >> bit & 1) != 0);
            }
        }
        return members;
    }
}
