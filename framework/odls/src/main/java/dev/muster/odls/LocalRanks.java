package dev.muster.odls;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** The ranks of one job on one node, with those of their descendants that have not detached. */
@ConsumerType
public interface LocalRanks {
    void signal(RankSignal signal);

    /** Sends the signal of that number to each rank's process group, and returns whether it can. */
    default boolean signalGroups(int number) {
        boolean isUsr1 = number == 10;
        if (!isUsr1 && number != 12) {
            return false;
        }
        signal(isUsr1 ? RankSignal.USR1 : RankSignal.USR2);
        return true;
    }

    /** Stops one rank where it is, until it is ended. */
    void freeze(int rank);

    /** Kills what is left of one rank, which has failed while the others go on. */
    void discard(int rank);

    /**
     * Starts no more ranks, and ends all that is left: by SIGTERM, and after the grace by SIGKILL. Calling again can
     * bring those times forward.
     *
     * @param patience how long to wait first for them to end by themselves
     */
    void end(Duration patience, Duration grace);

    /** Returns what each rank that is alive uses. */
    Map<Integer, Usage> usage();

    /** Returns what a rank that has exited used in all, if that is known. Only a job with {@code --report} asks. */
    default Optional<RankTotals> totalsOf(int rank) {
        return Optional.empty();
    }

    /** What a rank and its descendants use. */
    record Usage(long cpuMs, long residentKb, boolean stopped) {}

    /**
     * Hears of each rank that it started and exited, or that it did not start, unless {@link #end} came first. A {@link
     * WrappingOdls} may implement it, to change what Muster hears.
     */
    @ConsumerType
    interface Listener {
        void started(int rank, int pid, RankStreams streams);

        /**
         * The rank could not be started.
         *
         * @param status 127 if the program was not found, 126 if it cannot be executed, else 125
         * @param reason to follow "could not start: ", with a remedy on a second line
         */
        void notStarted(int rank, int status, String reason);

        void exited(int rank, Exit exit);

        void warn(String message);

        /** Called once after {@link #end}, when nothing is left. */
        void gone();
    }
}
