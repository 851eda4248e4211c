package dev.muster.pmi.pmix.abi;

import dev.muster.core.Ranges;
import dev.muster.posix.process.ProcessTable;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * Makes a rank's locality string from sysfs, for libpmix 3.2, which has no function for it. A core or a cache has the number of
 * its first CPU, where hwloc would count them: Open MPI only asks whether two ranks share one.
 */
final class KernelLocality {
    private static final List<String> KINDS = List.of("SK", "L3", "L2", "L1", "CR", "HT", "NM");

    private final String folder;
    private final Map<Integer, Map<String, Integer>> partsOfCpus = new HashMap<>();

    /** Takes the folder that has {@code cpu0}. */
    KernelLocality(String folder) {
        this.folder = folder;
    }

    String of(Ranges cpus) {
        List<Map<String, Integer>> all = new ArrayList<>();
        for (int cpu : cpus.toArray()) {
            all.add(partsOfCpus.computeIfAbsent(cpu, this::partsOf));
        }
        StringJoiner text = new StringJoiner(":");
        for (String kind : KINDS) {
            Set<Integer> numbers = new TreeSet<>();
            for (Map<String, Integer> parts : all) {
                numbers.add(parts.getOrDefault(kind, -1));
            }
            if (!numbers.contains(-1)) {
                text.add(kind + Ranges.of(List.copyOf(numbers)));
            }
        }
        return text.toString();
    }

    private Map<String, Integer> partsOf(int cpu) {
        String own = folder + "/cpu" + cpu;
        Map<String, Integer> parts = new HashMap<>();
        parts.put("HT", cpu);
        parts.put("SK", firstNumberIn(own + "/topology/physical_package_id"));
        parts.put("CR", firstNumberIn(own + "/topology/thread_siblings_list"));
        for (int index = 0; new File(own + "/cache/index" + index).exists(); index++) {
            String cache = own + "/cache/index" + index;
            parts.putIfAbsent("L" + firstNumberIn(cache + "/level"), firstNumberIn(cache + "/shared_cpu_list"));
        }
        // A kernel without NUMA names no node.
        parts.put("NM", 0);
        String[] names = new File(own).list();
        for (String name : names == null ? new String[0] : names) {
            if (name.startsWith("node")) {
                parts.put("NM", firstNumber(name.substring("node".length())));
            }
        }
        return parts;
    }

    private static int firstNumberIn(String file) {
        return firstNumber(ProcessTable.read(file).toLatin1());
    }

    /** Returns -1 unless the text begins with one. */
    private static int firstNumber(String text) {
        int end = 0;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return end == 0 ? -1 : Integer.parseInt(text, 0, end, 10);
    }
}
