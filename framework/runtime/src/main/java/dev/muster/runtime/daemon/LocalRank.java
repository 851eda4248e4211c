package dev.muster.runtime.daemon;

import dev.muster.odls.LocalRanks;
import dev.muster.runtime.protocol.NodeStatus;
import java.util.Locale;

/** What a daemon knows of one of its ranks. */
final class LocalRank {
    final int rank;
    RankState state = RankState.STARTING;
    int pid;

    /** What to say if it exits as a shell does that cannot run a command. */
    String hintIfNotRun = "";

    /** Whether it is between the start and the end of a PMI conversation. */
    boolean initialized;

    /** How the library of its last conversation names the call that aborts. */
    String abortCall = "MPI_Abort";
    /** What to say if it exits in that conversation. */
    String unfinished = "";
    /** Whether it has ever begun one. */
    boolean connected;

    /** How many points it has come to that all ranks must come to. */
    int arrivals;

    LocalRank(int rank) {
        this.rank = rank;
    }

    RankState on(RankState.Event event) {
        state = state.after(event);
        return state;
    }

    NodeStatus.Rank status(LocalRanks.Usage usage, String history) {
        String name = state == RankState.RUNNING && usage.stopped()
                ? "stopped"
                : state.name().toLowerCase(Locale.ROOT);
        return new NodeStatus.Rank(rank, pid, name, usage.cpuMs(), usage.residentKb(), history, connected, arrivals);
    }
}
