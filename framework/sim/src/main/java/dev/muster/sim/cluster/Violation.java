package dev.muster.sim.cluster;

import java.util.Arrays;
import java.util.stream.Collectors;

/** What a checker throws. */
public final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Violation(String what) {
        super(what);
    }

    /** Returns the error if a checker threw it, and else one that says where it arose. */
    public static Violation of(Throwable error) {
        return error instanceof Violation violation
                ? violation
                : new Violation("a process threw " + error
                        + Arrays.stream(error.getStackTrace())
                                .limit(6)
                                .map(frame -> "\n  at " + frame)
                                .collect(Collectors.joining()));
    }
}
