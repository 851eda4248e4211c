package dev.muster.rmaps.ppr;

import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Program;

/** Hydra's -ppn: goes round the hosts as often as it takes, and gives each so many ranks per turn. */
record PerTurn(int count) implements Mapper {
    @Override
    public Slots slots() {
        return Slots.IGNORED;
    }

    @Override
    public void map(Program program) {
        int[] placed = new int[program.hostCount()];
        int[] open = new int[placed.length];
        long room = 0;
        long oneRound = 0;
        for (int host = 0; host < open.length; host++) {
            open[host] = host;
            room += program.capacity(host);
            oneRound += Math.min(count, program.capacity(host));
        }
        long left = program.ranks().isPresent() ? program.ranks().getAsInt() : oneRound;
        if (left == 0 || left > room) {
            throw program.tooFewSlots(Math.max(1, left));
        }
        int openCount = open.length;
        // Earlier programs' ranks count towards each level, so that this one goes on where they stopped.
        for (long level = count; left > 0; level += count) {
            int kept = 0;
            for (int i = 0; i < openCount && left > 0; i++) {
                int host = open[i];
                long due = Math.min(level - program.ranksBefore(host), program.capacity(host));
                for (; placed[host] < due && left > 0; placed[host]++, left--) {
                    program.place(host);
                }
                if (placed[host] < program.capacity(host)) {
                    open[kept++] = host;
                }
            }
            openCount = kept;
        }
    }
}
