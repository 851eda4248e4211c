package dev.muster.pmi.shared;

import dev.muster.core.Ranges;

/** The ranks that a session has been told are lost. */
public final class Losses {
    private static final int MAX_SHOWN_CHARS = 200;

    private Ranges ranks = Ranges.NONE;
    private String firstReason = "";

    public void add(Ranges more, String why) {
        if (ranks.isEmpty()) {
            firstReason = why.split("\n", 2)[0];
        }
        ranks = ranks.union(more);
    }

    public Ranges ranks() {
        return ranks;
    }

    public String firstReason() {
        return firstReason;
    }

    /** Names the ranks, briefly enough for a client's buffer: "lost ranks 2-3". */
    public String clause() {
        String named = "lost " + ranks.named("rank");
        return named.length() <= MAX_SHOWN_CHARS
                ? named
                : named.substring(0, named.lastIndexOf(',', MAX_SHOWN_CHARS)) + ",...";
    }
}
