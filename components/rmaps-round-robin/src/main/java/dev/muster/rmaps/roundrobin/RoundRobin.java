package dev.muster.rmaps.roundrobin;

import dev.muster.rmaps.Level;
import dev.muster.rmaps.Program;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntConsumer;

/** Deals out one program's ranks, in time linear in ranks plus hosts. */
final class RoundRobin {
    private final Program program;
    private final int[] free;
    private final int[] capacity;
    private final long ranks;

    /** The ranks that find no free slot; zero or less if all do. */
    private final long excess;

    RoundRobin(Program program) {
        this.program = program;
        free = new int[program.hostCount()];
        capacity = new int[free.length];
        long totalFree = 0;
        long totalCapacity = 0;
        for (int host = 0; host < free.length; host++) {
            free[host] = Math.max(0, program.freeSlots(host));
            capacity[host] = program.capacity(host);
            totalFree += free[host];
            totalCapacity += capacity[host];
        }
        ranks = program.ranks().isPresent() ? program.ranks().getAsInt() : totalFree;
        if (ranks == 0 || ranks > totalCapacity) {
            throw program.tooFewSlots(Math.max(1, ranks));
        }
        excess = ranks - totalFree;
    }

    /** The excess is shared evenly, and each host's ranks are still consecutive. */
    void bySlot() {
        int[] shares = free.clone();
        if (excess > 0) {
            int[] beyondSlots = new int[free.length];
            for (int host = 0; host < free.length; host++) {
                beyondSlots[host] = capacity[host] - free[host];
            }
            deal(excess, beyondSlots, leastBurdened(0), host -> shares[host]++);
        }
        long left = ranks;
        for (int host = 0; host < shares.length; host++) {
            for (int i = 0; i < shares[host] && left > 0; i++, left--) {
                program.place(host);
            }
        }
    }

    /** Once the slots do not suffice they play no part, as in Open MPI. */
    void byNode() {
        deal(ranks, excess > 0 ? capacity : free, leastBurdened(1), program::place);
    }

    /** As {@link #byNode}, with a rank for each of the host's parts in each turn. */
    void byPart(Level part) {
        int[] room = (excess > 0 ? capacity : free).clone();
        int[] parts = new int[room.length];
        Deque<Integer> turns = new ArrayDeque<>();
        for (int host = 0; host < room.length; host++) {
            parts[host] = Math.max(1, program.machine(host).count(part));
            turns.add(host);
        }
        for (long left = ranks; left > 0; ) {
            int host = turns.remove();
            for (int i = 0; i < parts[host] && room[host] > 0 && left > 0; i++, room[host]--, left--) {
                program.place(host);
            }
            if (room[host] > 0) {
                turns.add(host);
            }
        }
    }

    /** The first host with enough free slots, else the nearest to it, so that programs do not all pile onto one. */
    private int leastBurdened(int enough) {
        int best = 0;
        for (int host = 1; host < free.length && program.freeSlots(best) < enough; host++) {
            if (program.freeSlots(host) > program.freeSlots(best)) {
                best = host;
            }
        }
        return best;
    }

    /** Goes round the hosts from {@code first}, and drops each as its room runs out. */
    private static void deal(long count, int[] room, int first, IntConsumer give) {
        int[] open = new int[room.length];
        for (int i = 0; i < open.length; i++) {
            open[i] = (first + i) % open.length;
        }
        int openCount = open.length;
        long left = count;
        for (int round = 0; left > 0; round++) {
            int kept = 0;
            for (int i = 0; i < openCount && left > 0; i++) {
                if (room[open[i]] > round) {
                    give.accept(open[i]);
                    left--;
                    open[kept++] = open[i];
                }
            }
            openCount = kept;
        }
    }
}
