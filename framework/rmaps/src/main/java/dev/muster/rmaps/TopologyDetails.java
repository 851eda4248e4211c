package dev.muster.rmaps;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.rmaps.Topology.CoreKind;
import dev.muster.rmaps.Topology.NumaNode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What only a full topology has. It describes the whole machine, and the machine's parts share it. */
final class TopologyDetails {
    private record Cache(Level level, Ranges cpus) {}

    final List<CoreKind> coreKinds = new ArrayList<>();
    final List<NumaNode> numaNodes = new ArrayList<>();
    final List<Device> gpus = new ArrayList<>();
    final List<Device> nics = new ArrayList<>();
    final Map<String, Bytes> info = new TreeMap<>();
    private final List<Cache> caches = new ArrayList<>();
    private final Map<Level, Map<Integer, Integer>> cacheOfCpu = new EnumMap<>(Level.class);

    void addCache(Level level, Ranges cpus) {
        for (int cpu : cpus.toArray()) {
            cacheOfCpu.computeIfAbsent(level, _ -> new HashMap<>()).put(cpu, caches.size());
        }
        caches.add(new Cache(level, cpus));
    }

    boolean hasCache(Level level) {
        return cacheOfCpu.containsKey(level);
    }

    /** Returns a number that the CPUs of one cache share, or {@code none}. */
    int cacheOf(int cpu, Level level, int none) {
        return cacheOfCpu.getOrDefault(level, Map.of()).getOrDefault(cpu, none);
    }

    static TopologyDetails read(WireReader in) {
        TopologyDetails details = new TopologyDetails();
        for (Cache cache : in.list(r -> new Cache(r.choice(Level.class), Ranges.read(r)))) {
            details.addCache(cache.level, cache.cpus);
        }
        details.coreKinds.addAll(in.list(r -> new CoreKind(r.text(), Ranges.read(r))));
        details.numaNodes.addAll(in.list(r -> new NumaNode(r.integer(), r.number(), r.text(), Ranges.read(r))));
        details.gpus.addAll(in.list(Device::read));
        details.nics.addAll(in.list(Device::read));
        details.info.putAll(in.list(r -> Map.entry(r.text(), r.bytes())).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        return details;
    }

    void write(WireWriter out) {
        out.list(caches, (w, cache) -> cache.cpus.write(w.choice(cache.level)));
        out.list(coreKinds, (w, kind) -> kind.cpus().write(w.text(kind.name())));
        out.list(
                numaNodes,
                (w, numa) -> numa.nearCpus()
                        .write(w.number(numa.id()).number(numa.bytes()).text(numa.kind())));
        out.list(gpus, (w, gpu) -> gpu.write(w));
        out.list(nics, (w, nic) -> nic.write(w));
        out.list(info.entrySet(), (w, entry) -> w.text(entry.getKey()).bytes(entry.getValue()));
    }
}
