package dev.muster.sim.cluster;

import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.mca.Catalog;
import dev.muster.mca.Settings;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.ErrorExplainer;
import dev.muster.runtime.FacilityTable;
import dev.muster.runtime.LaunchScratch;
import dev.muster.runtime.gpus.GpuReport;
import dev.muster.runtime.limits.NodeLimit;
import dev.muster.runtime.link.MusterSender;
import dev.muster.services.LocalSockets;
import dev.muster.services.Processes;
import dev.muster.services.UserFiles;
import dev.muster.services.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

/** The hosts of one run: their processes, their clock, and which of them can reach each other. */
public final class SimCluster {
    public static final String VERSION = "simulated";

    /** What a fault does to one frame. */
    public record Effect(long delayNs, boolean repeats) {}

    /** Nothing passes between the host and the others until then. An empty set stands for all others. */
    private record Partition(String host, Set<String> others, long untilNs) {
        boolean separates(String one, String other) {
            return host.equals(one) && !host.equals(other) && (others.isEmpty() || others.contains(other));
        }
    }

    public final Timeline time = new Timeline();
    public final Catalog catalog;
    public final CostModel model;
    public final SplittableRandom random;

    /** The head comes first. */
    public final List<SimNode> processes = new ArrayList<>();

    /** What makes each facility for a process that first asks for it. */
    public final FacilityTable<SimNode> facilities = new FacilityTable<>();

    public final SimFiles files = new SimFiles();
    public Traffic traffic = new Traffic();
    public BiFunction<SimNode, SimNode, Effect> onFrame = (_, _) -> new Effect(0, false);
    public boolean mayRepeat;

    private final Map<String, List<SimNode>> processesByHost = new HashMap<>();
    private final List<Partition> partitions = new ArrayList<>();

    public SimCluster(Catalog catalog, Settings settings, int cpusPerHost, long seed) {
        this.catalog = catalog;
        model = CostModel.of(settings);
        random = new SplittableRandom(seed);
        Topology machine = Topology.uniform(1, cpusPerHost, 1);
        facilities.add(Topology.class, _ -> machine);
        facilities.add(GpuReport.Reader.class, _ -> (_, done) -> done.accept(Optional.empty()));
        facilities.add(NodeLimit.Reader.class, _ -> _ -> List.of());
        facilities.add(SimNode.class, node -> node);
        facilities.add(LaunchScratch.class, _ -> () -> new LaunchScratch.Part(files, () -> {}));
        facilities.add(Scratch.class, _ -> files);
        facilities.add(UserFiles.class, _ -> files);
        facilities.add(Processes.class, SimProcesses::new);
        facilities.add(LocalSockets.class, _ -> new SimSockets());
        // Every simulated host has Muster.
        facilities.add(MusterSender.class, _ -> (plm, node, heads, listener) -> plm.open(node, List.of(), listener));
        facilities.add(Worker.Threads.class, node -> node::post);
        // The runtime would fail only the job. The error is thrown again where the runtime cannot catch it.
        facilities.add(ErrorExplainer.class, _ -> error -> {
            if (error instanceof Refusal refusal) {
                return refusal.getMessage();
            } else if (error instanceof OutOfMemoryError ofSimulator) {
                throw ofSimulator;
            }
            time.post(() -> {
                throw Violation.of(error);
            });
            return "an internal error";
        });
    }

    public SimNode newProcess(String host, int index, Settings settings) {
        List<SimNode> onHost = processesByHost.computeIfAbsent(host, _ -> new ArrayList<>(1));
        SimNode process = new SimNode(this, host, index, processes.size(), settings, onHost);
        processes.add(process);
        onHost.add(process);
        return process;
    }

    public List<SimNode> processesOn(String host) {
        return processesByHost.getOrDefault(host, List.of());
    }

    /** Holds up all that passes between the host and the others, or all others if none are given. */
    public void cutOff(String host, Set<String> others, long untilNs) {
        partitions.add(new Partition(host, others, untilNs));
        processesOn(host).forEach(SimNode::strike);
    }

    /** As by a power cut, which closes no connection. */
    public void crash(String host) {
        cutOff(host, Set.of(), Timeline.NEVER);
        processesOn(host).forEach(SimNode::vanish);
    }

    /** Whether a harmful fault has touched any daemon or host. */
    public boolean isHarmed() {
        return !partitions.isEmpty() || processes.stream().anyMatch(SimNode::isStruck);
    }

    /** Counts the hosts where a daemon may have failed to start: they were cut off, or one was struck before it ran a rank. */
    public int unusableHosts() {
        Set<String> hosts = new HashSet<>();
        partitions.forEach(partition -> hosts.add(partition.host));
        processes.stream()
                .filter(process -> process.isStruck() && !process.hasRunRanks)
                .forEach(process -> hosts.add(process.host));
        return hosts.size();
    }

    private boolean isIsolated(String host) {
        return partitions.stream()
                .anyMatch(it -> it.host.equals(host) && it.others.isEmpty() && it.untilNs > time.nowNs());
    }

    /** Whether a partition that now separates the hosts lasts beyond that time. */
    boolean isCutBeyond(String one, String other, long timeNs) {
        return !partitions.isEmpty() && cutsBetween(one, other).anyMatch(untilNs -> untilNs > timeNs);
    }

    /** When each partition that now separates the hosts will end. */
    private LongStream cutsBetween(String one, String other) {
        return partitions.stream()
                .filter(it -> it.untilNs > time.nowNs() && (it.separates(one, other) || it.separates(other, one)))
                .mapToLong(Partition::untilNs);
    }

    /** Runs the delivery now, or when the hosts can reach each other again. */
    void whenLinked(SimNode from, String to, Runnable delivery) {
        // Waiting for the first end and not the last keeps deliveries in order when partitions overlap.
        OptionalLong untilNs = partitions.isEmpty()
                ? OptionalLong.empty()
                : cutsBetween(from.host, to).min();
        if (untilNs.isEmpty()) {
            delivery.run();
            return;
        }
        // Unless one end is cut off from all hosts, the head cannot tell which is at fault, and may end either.
        String head = processes.getFirst().host;
        for (String host : List.of(from.host, to)) {
            String other = host.equals(to) ? from.host : to;
            if (cutsBetween(host, head).findAny().isPresent() || !isIsolated(other)) {
                processesOn(host).forEach(SimNode::strike);
            }
        }
        time.at(untilNs.getAsLong(), () -> whenLinked(from, to, delivery));
    }
}
