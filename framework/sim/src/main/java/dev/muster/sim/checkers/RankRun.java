package dev.muster.sim.checkers;

import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Violation;

/** What is known of one process of a rank. A rank has one for each epoch in which it was started. */
public final class RankRun {
    /** How it stands. {@code STRUCK} means killed by a fault, and {@code ENDED} that the runtime ended it. */
    public enum State {
        RUNNING,
        EXITED_WELL,
        EXITED_BADLY,
        STRUCK,
        ENDED
    }

    public final int rank;
    public final int epoch;
    public final SimNode daemon;
    public boolean sawFenceFail;

    State state = State.RUNNING;
    long inputRead;

    /** The snapshot that it started from, or 0. */
    long restored;

    /** The newest snapshot number that it has restored or saved, or 0. */
    long savedUpTo;

    public RankRun(int rank, int epoch, SimNode daemon) {
        this.rank = rank;
        this.epoch = epoch;
        this.daemon = daemon;
    }

    public void begin() {
        daemon.runningRanks++;
        daemon.hasRunRanks = true;
    }

    public boolean isRunning() {
        return state == State.RUNNING && !daemon.wasKilled();
    }

    public void end(State how) {
        state = how;
        daemon.runningRanks--;
    }

    Violation violation(String what) {
        return new Violation("rank " + rank + " on " + daemon.host + ", in epoch " + epoch + ", " + what);
    }
}
