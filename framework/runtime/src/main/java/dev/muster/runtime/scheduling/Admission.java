package dev.muster.runtime.scheduling;

/** How a submitted job takes its place among the other jobs of a pool. */
public enum Admission {
    /** It takes whichever slots are free when its turn comes, and waits for as long as that takes. */
    IN_TURN,

    /** Its caller knows of no pool. It gets the layout of a plain run, and waits only a while for room for that. */
    AS_PLAIN_RUN,

    /** The same with no wait, for a job that is started from inside another one, whose slots it might wait for. */
    AT_ONCE
}
