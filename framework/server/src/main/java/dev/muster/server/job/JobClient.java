package dev.muster.server.job;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Settings;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import java.util.Optional;

/** What differs between a job of this process and one of a DVM's client. All calls come on the loop. */
public interface JobClient {
    /** The process in which the job was typed. */
    int pid();

    /** The DVM that runs the job, if it is not this process's own. */
    default Optional<String> dvmName() {
        return Optional.empty();
    }

    UserTerminal terminal();

    /** The client's standard input, if it passes that on to the job. */
    Optional<UserInput> input();

    /** Returns the head's node as the job's components are to see it. */
    Node node(Settings settings);

    /** Refuses if the job cannot have this file for its {@code --report}. */
    default void claimReport(Bytes file) {}

    /** Gives the job to the head, or refuses. */
    HeadJob submit(JobOrder order);

    /** Hears of a refusal on the way to the head, before the user is told of it. */
    default void refused(Refusal why) {}

    /** Stops the process as Ctrl-Z would. Once it is continued, SIGCONT must reach {@link SubmittedJob#signal}. */
    void suspend();

    /** Brackets the time from Ctrl-Z until the ranks go on. */
    default void suspending(boolean underWay) {}

    /**
     * Called once.
     *
     * @param early whether the job ends without the head, which would have waited until the last message was written
     */
    void finished(int status, boolean early);
}
