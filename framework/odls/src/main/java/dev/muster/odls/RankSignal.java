package dev.muster.odls;

/** What ranks can be sent, besides being ended. */
public enum RankSignal {
    USR1,
    USR2,
    /** Stops the ranks' descendants too. */
    STOP,
    CONT
}
