package dev.muster.grpcomm.shared;

import dev.muster.core.Ranges;
import java.util.List;
import java.util.function.IntFunction;

/**
 * One step of a daemon's part in an algorithm: it sends one message to each of some daemons, and then waits for one from
 * each of some others.
 *
 * @param round tells apart the messages of one operation between two daemons
 * @param carried by sender, the members whose contributions its message brings; asked only to report progress
 */
public record Step(int round, Ranges to, Ranges from, Flow flow, IntFunction<Ranges> carried) {
    private static final int GATHER = 0;
    private static final int RELEASE = 1;

    /** The rounds before this one are those of {@link #collect}, {@link #handIn} and their answers. */
    static final int FIRST_EXCHANGE = 2;

    /** Waits for what each of the daemons hands in. */
    public static Step collect(Ranges from, IntFunction<Ranges> carried) {
        return new Step(GATHER, Ranges.NONE, from, Flow.POOL, carried);
    }

    /** Hands in all that is held, and waits for the result of the whole group from the same daemon. */
    public static List<Step> handIn(int to, Ranges group) {
        return List.of(
                new Step(GATHER, Ranges.of(to), Ranges.NONE, Flow.POOL, _ -> Ranges.NONE),
                new Step(RELEASE, Ranges.NONE, Ranges.of(to), Flow.RESULT, _ -> group));
    }

    /** Gives the result to those that handed in. */
    public static Step release(Ranges to) {
        return new Step(RELEASE, to, Ranges.NONE, Flow.RESULT, _ -> Ranges.NONE);
    }
}
