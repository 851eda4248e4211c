package dev.muster.grpcomm.schedule;

import dev.muster.core.Ranges;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One step of a daemon's part in an algorithm. The daemon sends one message to each of some daemons, and then waits for
 * one from each of some others. A step never changes.
 */
public final class Step {
    /** The first round that {@link #collect}, {@link #handIn} and {@link #release} do not use. */
    public static final int FIRST_FREE_ROUND = 2;

    private static final int GATHER = 0;
    private static final int RELEASE = 1;

    final int round;
    final Ranges to;
    final Ranges from;
    final Payload payload;

    /** Whether what comes is the group's result, which takes the place of all that is held. */
    final boolean takesResult;

    private final @Nullable IntFunction<Ranges> bringing;

    private Step(
            int round,
            Ranges to,
            Ranges from,
            Payload payload,
            boolean takesResult,
            @Nullable IntFunction<Ranges> bringing) {
        this.round = round;
        this.to = to;
        this.from = from;
        this.payload = payload;
        this.takesResult = takesResult;
        this.bringing = bringing;
    }

    /**
     * Sends all that is held, and takes in what comes, in the order of the senders. Either set may be empty.
     *
     * @param round a number from 0 on which sender and receiver agree. In one operation, a daemon sends another at most
     *     one message in each round.
     */
    public static Step exchange(int round, Ranges to, Ranges from) {
        if (round < 0) {
            throw new IllegalArgumentException("a round is a number from 0, not " + round);
        }
        return new Step(round, to, from, Payload.ALL, false, null);
    }

    /** Takes in what each of the daemons {@linkplain #handIn hands in}. */
    public static Step collect(Ranges from) {
        return exchange(GATHER, Ranges.NONE, from);
    }

    /** Returns the two steps that send all that is held to a daemon, and wait until it {@linkplain #release releases}. */
    public static List<Step> handIn(int to) {
        return List.of(
                exchange(GATHER, Ranges.of(to), Ranges.NONE),
                new Step(RELEASE, Ranges.NONE, Ranges.of(to), Payload.ALL, true, null));
    }

    /** Sends the result to those that have handed in. The daemon must hold every contribution by now. */
    public static Step release(Ranges to) {
        return exchange(RELEASE, to, Ranges.NONE);
    }

    /** Returns this step with another payload than {@link Payload#ALL}, for what it sends and what it takes in. */
    public Step with(Payload other) {
        return new Step(round, to, from, other, takesResult, bringing);
    }

    /**
     * Returns this step for messages that bring more than their senders' own contributions.
     *
     * @param membersBySender gives the members whose contributions a sender's message brings. It is asked only for a
     *     {@link dev.muster.grpcomm.Progress}.
     */
    public Step bringing(IntFunction<Ranges> membersBySender) {
        return new Step(round, to, from, payload, takesResult, membersBySender);
    }

    Ranges broughtBy(int sender, Ranges members) {
        if (bringing != null) {
            return bringing.apply(sender);
        }
        return takesResult ? members : Ranges.of(sender);
    }
}
