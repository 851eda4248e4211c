package dev.muster.runtime.launch;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.NodeStatus;
import dev.muster.runtime.summary.HostNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How a job's ranks stand, and who waits for whom. */
public final class Survey {
    private final Namespace namespace;

    /** By the namespace's nodes, less those that did not answer. */
    private final Map<Integer, NodeStatus> nodes = new TreeMap<>();

    private final List<Integer> unreachable = new ArrayList<>();
    private final List<Integer> late = new ArrayList<>();
    private final List<Integer> neverConnected = new ArrayList<>();
    private final List<Integer> arrived = new ArrayList<>();

    /** libpmix shows only that all of a host's ranks have come to a fence. */
    private boolean byHost;

    Survey(LaunchSpec spec, Map<Integer, NodeStatus> answers) {
        this.namespace = spec.namespace();
        for (int node = 0; node < spec.daemonOfNode().size(); node++) {
            NodeStatus answer = answers.get(spec.daemonOfNode().nodeOf(node));
            if (answer == null) {
                Arrays.stream(namespace.map().ranksOn(node))
                        .filter(spec.ranks()::contains)
                        .forEach(unreachable::add);
            } else {
                nodes.put(node, answer);
            }
        }
        sortRanks();
        if (late.isEmpty() && neverConnected.isEmpty()) {
            arrived.clear();
            sortHosts();
        }
    }

    private void sortRanks() {
        int most = 0;
        for (NodeStatus node : nodes.values()) {
            for (NodeStatus.Rank rank : node.ranks()) {
                most = Math.max(most, rank.arrivals());
            }
        }
        for (NodeStatus node : nodes.values()) {
            for (NodeStatus.Rank rank : node.ranks()) {
                (rank.arrivals() == most ? arrived : rank.connected() ? late : neverConnected).add(rank.rank());
            }
        }
    }

    private void sortHosts() {
        NodeStatus.FenceSeries open = nodes.values().stream()
                .flatMap(node -> node.fences().stream())
                .filter(series -> series.entered() > series.ended())
                .min(Comparator.comparingInt(NodeStatus.FenceSeries::ended))
                .orElse(null);
        if (open == null) {
            return;
        }
        byHost = true;
        nodes.values().forEach(node -> {
            boolean entered = node.fences().stream()
                    .anyMatch(series -> series.name().equals(open.name()) && series.entered() > open.ended());
            for (NodeStatus.Rank rank : node.ranks()) {
                if (open.participants().contains(rank.rank())) {
                    (entered ? arrived : late).add(rank.rank());
                }
            }
        });
    }

    /** Returns each rank as the newest launch that has it shows it. */
    public static List<JobStatus.Rank> ranksOf(List<Survey> surveys) {
        Map<Integer, JobStatus.Rank> ranks = new TreeMap<>();
        surveys.forEach(survey -> survey.ranks().forEach(rank -> ranks.put(rank.rank(), rank)));
        return List.copyOf(ranks.values());
    }

    /** Each survey's lines follow a newline. */
    public static String describe(List<Survey> surveys) {
        return surveys.stream()
                .map(survey -> survey.describe())
                .filter(lines -> !lines.isEmpty())
                .map(lines -> "\n" + lines)
                .collect(Collectors.joining());
    }

    /** Whether ranks wait in a fence for others. */
    public boolean isWaiting() {
        return !arrived.isEmpty() && !(late.isEmpty() && neverConnected.isEmpty() && unreachable.isEmpty());
    }

    /** Returns lines that say who has come to the fence and who has not, or else which ranks still run. */
    String describe() {
        List<String> lines = new ArrayList<>();
        if (isWaiting()) {
            line(lines, "arrived", arrived, "");
            line(lines, "late", late, byHost ? " (one or more on each host: PMIx shows only whole hosts)" : "");
            line(lines, "late, never connected", neverConnected, "");
        } else {
            line(
                    lines,
                    "still running",
                    ranks().stream()
                            .filter(JobStatus.Rank::isAlive)
                            .map(JobStatus.Rank::rank)
                            .toList(),
                    "");
        }
        line(lines, "unreachable", unreachable, " (no answer from the daemon, or from one on the way to it)");
        return String.join("\n", lines);
    }

    List<JobStatus.Rank> ranks() {
        Ranges waiting = Ranges.of(isWaiting() ? arrived : List.of());
        List<Integer> awaited = new ArrayList<>(late);
        awaited.addAll(neverConnected);
        awaited.addAll(unreachable);
        String waitsFor = Ranges.of(awaited).named("rank") + " in a fence";
        List<JobStatus.Rank> ranks = new ArrayList<>();
        for (NodeStatus node : nodes.values()) {
            for (NodeStatus.Rank rank : node.ranks()) {
                ranks.add(new JobStatus.Rank(
                        rank.rank(),
                        namespace.hostOf(rank.rank()),
                        rank.pid(),
                        rank.state(),
                        rank.cpuMs(),
                        rank.residentKb(),
                        rank.history(),
                        waiting.contains(rank.rank()) ? waitsFor : ""));
            }
        }
        for (int rank : unreachable) {
            ranks.add(new JobStatus.Rank(rank, namespace.hostOf(rank), 0, "unreachable", 0, 0, "", ""));
        }
        ranks.sort(Comparator.comparingInt(JobStatus.Rank::rank));
        return ranks;
    }

    private void line(List<String> lines, String label, List<Integer> ranks, String note) {
        if (!ranks.isEmpty()) {
            String hosts = HostNames.sorted(
                    ranks.stream().map(namespace::hostOf).distinct().toList());
            lines.add("  " + label + ": " + Ranges.of(ranks).named("rank") + " on " + hosts + note);
        }
    }
}
