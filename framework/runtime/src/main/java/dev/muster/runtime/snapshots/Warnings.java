package dev.muster.runtime.snapshots;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;

/** Prints the first few warnings of each kind, since a mistake in a program repeats in every rank and every save. */
final class Warnings {
    enum Kind {
        STRAY_NAME,
        NOT_RISING,
        SKIPPED,
        TOO_MANY,
        NOT_STORED,
        SPOILED,
        CUT_SHORT,
        NOT_ANSWERED
    }

    private static final int PER_KIND = 3;

    private final Consumer<String> print;
    private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);

    Warnings(Consumer<String> print) {
        this.print = print;
    }

    void warn(Kind kind, String text) {
        int count = counts.getOrDefault(kind, 0) + 1;
        if (count <= PER_KIND) {
            counts.put(kind, count);
            print.accept(count < PER_KIND ? text : text + "\nFurther warnings of this kind are left out.");
        }
    }

    /** A disk that fills up again is news. */
    void snapshotComplete() {
        counts.remove(Kind.NOT_STORED);
        counts.remove(Kind.NOT_ANSWERED);
    }
}
