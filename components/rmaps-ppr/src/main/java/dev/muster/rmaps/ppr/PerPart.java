package dev.muster.rmaps.ppr;

import dev.muster.core.Refusal;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Program;

/** Open MPI's ppr: goes through the hosts once, and gives each so many ranks for every part that it has. */
record PerPart(int count, Level part) implements Mapper {
    @Override
    public Slots slots() {
        return Slots.CHECKED;
    }

    @Override
    public boolean needsMachines() {
        return part != Level.NODE;
    }

    @Override
    public void map(Program program) {
        int wanted = program.ranks().orElse(Integer.MAX_VALUE);
        int placed = 0;
        for (int host = 0; host < program.hostCount() && placed < wanted; host++) {
            if (program.capacity(host) == 0) {
                continue;
            }
            long parts = needsMachines() ? program.partsOn(host, part) : 1;
            long share = Math.min(wanted - placed, parts * count);
            if (share > program.capacity(host)) {
                throw program.tooFewSlotsOn(host, share);
            }
            for (int i = 0; i < share; i++, placed++) {
                program.place(host);
            }
        }
        if (placed == 0) {
            throw program.tooFewSlots(program.ranks().orElse(1));
        }
        if (placed < program.ranks().orElse(placed)) {
            throw new Refusal(
                    "-n asks for " + wanted + " ranks, and " + count + " per " + part.noun() + " makes only " + placed,
                    "Ask for fewer with -n, put more on each " + part.noun() + ", or name more hosts.");
        }
    }
}
