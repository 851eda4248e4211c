package dev.muster.runtime.daemon;

import dev.muster.odls.LocalRanks;
import dev.muster.runtime.pmisocket.RankSockets;
import dev.muster.runtime.protocol.NodeStatus;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a daemon knows of one of its ranks. */
final class LocalRank {
    final int rank;
    RankState state = RankState.STARTING;
    int pid;

    /** Whether the head has been told of a failure of it, which a rank that aborts outlives. */
    boolean hasFailed;

    /** What to say if it exits as a shell does that cannot run a command. */
    String hintIfNotRun = "";

    /** Present from just before its start until its exit. */
    @Nullable
    RankSockets sockets;

    /** Whether it is between the start and the end of a PMI conversation. */
    boolean initialized;

    /** How the library of its last conversation names the call that aborts. */
    String abortCall = "MPI_Abort";
    /** How that library names the call that ends the conversation. */
    String finalCall = "";
    /** What to advise if it exits without that call. */
    String remedy = "";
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

    /** What to say if it exits in a conversation. */
    String unfinished(boolean jobGoesOn) {
        return "exited without calling " + finalCall + (jobGoesOn ? "" : ", which would leave other ranks waiting")
                + "\n" + remedy;
    }

    NodeStatus.Rank status(LocalRanks.Usage usage, String history) {
        String name = state == RankState.RUNNING && usage.stopped()
                ? "stopped"
                : state.name().toLowerCase(Locale.ROOT);
        return new NodeStatus.Rank(rank, pid, name, usage.cpuMs(), usage.residentKb(), history, connected, arrivals);
    }
}
