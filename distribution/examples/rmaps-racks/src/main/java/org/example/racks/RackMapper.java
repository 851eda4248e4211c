package org.example.racks;

import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Program;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Goes round the racks, and within each rack round its hosts. No host is oversubscribed while a slot is free. */
record RackMapper(Layout layout) implements Mapper {
    @Override
    public void map(Program program) {
        int[] free = new int[program.hostCount()];
        int[] beyondSlots = new int[free.length];
        for (int host = 0; host < free.length; host++) {
            free[host] = Math.clamp(program.freeSlots(host), 0, program.capacity(host));
            beyondSlots[host] = program.capacity(host) - free[host];
        }
        long slots = sum(free);
        long ranks = program.ranks().isPresent() ? program.ranks().getAsInt() : slots;
        if (ranks == 0 || ranks > slots + sum(beyondSlots)) {
            throw program.tooFewSlots(Math.max(1, ranks));
        }
        List<List<Integer>> racks = layout.racksOf(program);
        deal(program, racks, free, Math.min(ranks, slots));
        deal(program, racks, beyondSlots, ranks - slots);
    }

    private static void deal(Program program, List<List<Integer>> racks, int[] room, long ranks) {
        Queue<Queue<Integer>> turns = new ArrayDeque<>();
        for (List<Integer> rack : racks) {
            Queue<Integer> hosts = new ArrayDeque<>(rack);
            hosts.removeIf(host -> room[host] == 0);
            if (!hosts.isEmpty()) {
                turns.add(hosts);
            }
        }
        for (long placed = 0; placed < ranks; placed++) {
            Queue<Integer> rack = turns.remove();
            int host = rack.remove();
            program.place(host);
            room[host]--;
            if (room[host] > 0) {
                rack.add(host);
            }
            if (!rack.isEmpty()) {
                turns.add(rack);
            }
        }
    }

    private static long sum(int[] counts) {
        return Arrays.stream(counts).asLongStream().sum();
    }
}
