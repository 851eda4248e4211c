package dev.muster.runtime.stacks;

import dev.muster.stacks.StackFrame;
import java.util.List;

/**
 * What was seen of one rank. It names neither the rank nor its host, so ranks that are at the same place have equal ones.
 *
 * @param threads the stacks of its last sample, which are none if it could not be looked at
 * @param notes why a tool gave no stack, each with its remedy on a second line
 * @param byTool whether the stacks show calls, and not only what the kernel knows
 */
record RankObservation(List<Position> threads, List<String> notes, boolean byTool) {
    /** It has exited, or has not been started yet. */
    static final RankObservation NOT_RUNNING = new RankObservation(List.of(), List.of(), false);

    record Position(List<StackFrame> frames, Motion motion) {}
}
