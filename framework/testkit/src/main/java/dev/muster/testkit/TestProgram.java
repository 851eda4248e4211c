package dev.muster.testkit;

import dev.muster.core.Refusal;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Program;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A program for a mapper to place, on hosts named "node0", "node1" and so on, each listed twice over and with
 * two sockets of two cores. It records, and checks nothing.
 */
public final class TestProgram implements Program {
    private final OptionalInt ranks;
    private final int[] freeSlots;
    private final int[] capacities;
    private final List<Integer> hostOfRank = new ArrayList<>();
    private final Map<Integer, CpuSlots> pinned = new HashMap<>();

    public TestProgram(OptionalInt ranks, int[] freeSlots, int[] capacities) {
        this.ranks = ranks;
        this.freeSlots = freeSlots.clone();
        this.capacities = capacities.clone();
    }

    public List<Integer> hostOfRank() {
        return List.copyOf(hostOfRank);
    }

    @Override
    public OptionalInt ranks() {
        return ranks;
    }

    public Map<Integer, CpuSlots> pinned() {
        return Map.copyOf(pinned);
    }

    @Override
    public int firstRank() {
        return 0;
    }

    @Override
    public OptionalInt hostNamed(String name) {
        return IntStream.range(0, hostCount())
                .filter(host -> hostName(host).equals(name))
                .findFirst();
    }

    @Override
    public List<Integer> unusedMentions() {
        return IntStream.range(0, 2 * hostCount())
                .mapToObj(line -> line % hostCount())
                .toList();
    }

    @Override
    public Topology machine(int host) {
        return Topology.uniform(2, 2, 1);
    }

    @Override
    public int ranksBefore(int host) {
        return 0;
    }

    @Override
    public int hostCount() {
        return freeSlots.length;
    }

    @Override
    public String hostName(int host) {
        return "node" + host;
    }

    @Override
    public int freeSlots(int host) {
        return freeSlots[host];
    }

    @Override
    public int capacity(int host) {
        return capacities[host];
    }

    @Override
    public void place(int host) {
        hostOfRank.add(Objects.checkIndex(host, hostCount()));
    }

    @Override
    public void place(int host, CpuSlots cores) {
        pinned.put(hostOfRank.size(), cores);
        place(host);
    }

    @Override
    public Refusal tooFewSlotsOn(int host, long wanted) {
        return new Refusal("too few slots on " + hostName(host) + " for " + wanted + " ranks", "Ask for fewer.");
    }

    @Override
    public Refusal tooFewSlots(long wanted) {
        return new Refusal("too few slots for " + wanted + " ranks", "Ask for fewer.");
    }
}
