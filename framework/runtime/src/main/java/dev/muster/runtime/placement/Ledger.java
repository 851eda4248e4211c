package dev.muster.runtime.placement;

import dev.muster.core.TaskMap;
import dev.muster.ras.Host;
import dev.muster.ras.Host.Basis;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One attempt at mapping a job: the slots of the pool's hosts, and the ranks placed so far. */
final class Ledger {
    private final Pool pool;
    private final Function<String, Topology> machineOfHost;
    private final int[] slots;
    private final int[] taken;
    private int[] hostOfRank = new int[64];
    private int size;

    Ledger(Pool pool, Function<String, Topology> machineOfHost) {
        this.pool = pool;
        this.machineOfHost = machineOfHost;
        BitSet usable = pool.usable();
        slots = new int[pool.hosts().size()];
        taken = new int[slots.length];
        for (int index = usable.nextSetBit(0); index >= 0; index = usable.nextSetBit(index + 1)) {
            Host host = host(index);
            slots[index] = host.basis() == Basis.STATED || host.basis() == Basis.MENTIONS ? host.slots() : cores(index);
        }
    }

    Host host(int index) {
        return pool.hosts().get(index);
    }

    int cores(int index) {
        return Math.min(
                machineOfHost.apply(host(index).name()).count(Level.CORE),
                host(index).maxSlots());
    }

    int slots(int index) {
        return slots[index];
    }

    void addSlots(int index, int count) {
        slots[index] += count;
    }

    int taken(int index) {
        return taken[index];
    }

    int size() {
        return size;
    }

    void place(int index) {
        PlacementRequest.requireWithinLimit(size + 1);
        if (size == hostOfRank.length) {
            hostOfRank = Arrays.copyOf(hostOfRank, 2 * size);
        }
        hostOfRank[size++] = index;
        taken[index]++;
    }

    Plan toPlan(List<Integer> programSizes, Binding binding) {
        List<Destination> destinations = new ArrayList<>();
        int[] nodeOfHost = new int[slots.length];
        long universe = 0;
        for (int index = 0; index < slots.length; index++) {
            universe += slots[index];
            if (taken[index] > 0) {
                nodeOfHost[index] = destinations.size();
                destinations.add(pool.destination(index));
            }
        }
        int[] nodeOfRank = new int[size];
        for (int rank = 0; rank < size; rank++) {
            nodeOfRank[rank] = nodeOfHost[hostOfRank[rank]];
        }
        return new Plan(
                List.copyOf(destinations),
                TaskMap.of(nodeOfRank),
                List.copyOf(programSizes),
                Math.clamp(universe, size, Integer.MAX_VALUE),
                binding,
                Map.of());
    }
}
