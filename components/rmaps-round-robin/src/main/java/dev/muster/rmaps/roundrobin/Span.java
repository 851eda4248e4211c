package dev.muster.rmaps.roundrobin;

import dev.muster.rmaps.Level;
import dev.muster.rmaps.Mapper;
import dev.muster.rmaps.Program;

/** Gives one rank in turn to each part of each host, as if all were parts of one machine. */
record Span(Level part) implements Mapper {
    @Override
    public boolean needsMachines() {
        return true;
    }

    @Override
    public void map(Program program) {
        new RoundRobin(program).byPart(part);
    }
}
