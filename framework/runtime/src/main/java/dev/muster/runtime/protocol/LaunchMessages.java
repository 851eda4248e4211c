package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.odls.RankSignal;
import dev.muster.routed.shared.TypedMessenger;
import java.time.Duration;

/** The messages of one launch, which travel on its {@link LaunchChannel}. */
public final class LaunchMessages {
    private LaunchMessages() {}

    // Commands, which the head sends through a FanOut.

    /** The ranks get {@code patience} to end by themselves, then SIGTERM, and after the grace SIGKILL. */
    public record EndRanks(Duration patience, Duration grace) {}

    /** Its result is a byte if the ranks are gone, and else empty. */
    public record AreRanksGone() {}

    /** The answer to {@link AreRanksGone} from a daemon whose launch message is still held up on its way. */
    public record LaunchNotArrived() {}

    public record SignalRanks(RankSignal signal) {}

    /** The signal of that number goes to each rank's process group. */
    public record SignalGroups(int number) {}

    /** The same, on those nodes only whose ranks are in no step of the scheduler's job, and so have missed the signal. */
    public record SignalOutsideSteps(int number) {}

    /** The scheduler may be sending the ranks SIGTERM. Those that get it have this long, and get no second one. */
    public record TerminationExpected(Duration grace) {}

    /** It is answered with a {@link NodeStatus}. */
    public record ReportStatus() {}

    // From the head.

    /** The job goes on without these ranks, so no fence may wait for them. */
    public record RanksLost(Ranges ranks, String why) {}

    /** A rank has exited well after so many fences, and will come to no later one. */
    public record RankDeparted(int rank, int arrivals) {}

    /** No bytes stand for the end. */
    public record InputData(Bytes data) implements TypedMessenger.Bulk {}

    public record OutputCredit(long written) {}

    // To the head.

    public record RanksStarted(int count) {}

    public record RanksConnected(int count) {}

    /** It also names the rank that exited well after the fewest fences, which others may be waiting for. */
    public record RanksExited(Ranges ranks, RankDeparted earliest) {}

    public record RankFailure(Failure failure) {}

    /** Nothing is left of the node's ranks. */
    public record RanksGone() {}

    /** What a rank's library has to tell the user. Texts of one topic are printed once. */
    public record RankReport(int rank, String topic, String text) {}

    public record Warning(String text, String topic) {
        /** One with no topic is printed once for a launch. Of those with one topic, a job prints only the first. */
        public Warning(String text) {
            this(text, "");
        }
    }

    public record LongFenceWait() {}

    /** The node's readers have started, and all have taken this many bytes. */
    public record InputCredit(long taken) {}

    /** The node has no reader left. */
    public record InputUnwanted() {}

    /** What the rank with the terminal shows there travels as its errors, of which it has no other. */
    public record OutputData(int rank, boolean errors, Bytes data) implements TypedMessenger.Bulk {
        /** Charged on top of the bytes, so that credit bounds a flood of tiny messages too. */
        public static final int OVERHEAD = 256;

        public long cost() {
            return (long) data.length() + OVERHEAD;
        }
    }

    /** This and the next are sent only for sinks that want them, and keep their place in the rank's output. */
    public record RankStarted(int rank, int pid) implements TypedMessenger.Bulk {}

    public record RankFinished(int rank, int status) implements TypedMessenger.Bulk {}

    /**
     * The end of a failed rank's standard error.
     *
     * @param tail empty if the head has no use for it, and is only to count the rank
     * @param wasEnded whether Muster ended the rank as it was failing, so that no failure was reported
     * @param blamesPeer whether the rank says that it has lost another
     */
    public record RankLastLines(int rank, Bytes tail, boolean wasEnded, boolean blamesPeer)
            implements TypedMessenger.Bulk {}

    /** All output of these ranks has been sent, so losing their node loses nothing of theirs. */
    public record RankOutputEnded(Ranges ranks) implements TypedMessenger.Bulk {}

    public record NodeOutputEnded() implements TypedMessenger.Bulk {}

    // Between any two daemons.

    public record PmiQuestion(long id, String protocol, Bytes question) {}

    public record PmiAnswer(long id, Bytes answer) {}
}
