package dev.muster.sim.checkers;

import dev.muster.core.Bytes;
import dev.muster.sim.cluster.SimPipe;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.StreamContent;
import org.jspecify.annotations.Nullable;

/** Each process that reads the job's input gets all of it from its start, and the runtime holds no more than it may. */
public final class InputChecker {
    /** The window, what a pipe holds, and the one read by which the head may overdraw its credit. */
    private static final long MOST_AHEAD = (4 << 20) + 2 * SimPipe.CAPACITY;

    private final JobScript.Input input;
    private final long limit;
    private long givenOut;
    private long furthestRead;

    /** {@code limit} is how much of a pipe may be kept for a restart. */
    public InputChecker(JobScript.Input input, long limit) {
        this.input = input;
        this.limit = limit;
    }

    /** The head has read the input up to here. */
    public void givenOut(long position) {
        givenOut = Math.max(givenOut, position);
        if (givenOut > furthestRead + MOST_AHEAD) {
            throw new Violation("the head read " + (givenOut - furthestRead) + " bytes of input ahead of every rank");
        }
    }

    /** The reader is started again. */
    public void restarted(RankRun before) {
        if (!input.isFile() && before.inputRead > limit) {
            throw before.violation("read more of a pipe than may be kept, and was restarted");
        }
    }

    /** {@code data} is null at the end of the file, and {@code unread} is what its daemon still holds for it. */
    public void read(RankRun run, @Nullable Bytes data, long unread) {
        if (data == null
                ? run.inputRead < input.bytes()
                : run.inputRead + data.length() > input.bytes() || !StreamContent.matches(run.inputRead, data)) {
            throw run.violation("got " + (data == null ? "a false end of file" : "wrong input") + " after "
                    + run.inputRead + " bytes");
        }
        if (unread > MOST_AHEAD) {
            throw run.violation("had " + unread + " bytes of input waiting, which is more than the window");
        }
        run.inputRead += data == null ? 0 : data.length();
        furthestRead = Math.max(furthestRead, run.inputRead);
    }

    boolean isPastLimit() {
        return !input.isFile() && givenOut > limit;
    }
}
