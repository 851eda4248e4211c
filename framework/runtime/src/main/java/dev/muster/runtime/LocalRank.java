package dev.muster.runtime;

/** What a daemon knows of one of its ranks. */
final class LocalRank {
    final int rank;
    RankState state = RankState.STARTING;
    int pid;

    /** Whether it is between the start and the end of a PMI conversation. */
    boolean initialized;

    /** How many points it has come to that all ranks must come to. */
    int arrivals;

    LocalRank(int rank) {
        this.rank = rank;
    }

    RankState on(RankState.Event event) {
        state = state.after(event);
        return state;
    }
}
