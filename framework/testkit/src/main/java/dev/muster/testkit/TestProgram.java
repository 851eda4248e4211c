package dev.muster.testkit;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;

/** A program for a mapper to place, on hosts named "node0", "node1" and so on. It records, and checks nothing. */
public final class TestProgram implements Program {
    private final OptionalInt ranks;
    private final int[] freeSlots;
    private final int[] capacities;
    private final List<Integer> hostOfRank = new ArrayList<>();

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
    public Refusal tooFewSlots(long wanted) {
        return new Refusal("too few slots for " + wanted + " ranks", "Ask for fewer.");
    }
}
