package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** One protocol, served to the ranks of one job on one node. */
@ConsumerType
public interface PmiSession {
    /** Sets the variables by which a local rank finds this protocol. */
    void prepare(int rank, Environment environment);

    /**
     * Offers the socket that a rank has as {@code PMI_FD}, when it has sent a line that no session is reading.
     *
     * @param greeting that line, without its newline
     * @param socket the session that takes it sets its reader, and never closes it
     * @return whether the session takes the socket, and answers the greeting
     */
    default boolean adopt(int rank, String greeting, Conduit socket) {
        return false;
    }

    /** Answers, now or later, what this protocol's session on another node sent with {@link PmiHost#ask}. */
    default void answer(Bytes question, Consumer<Bytes> reply) {
        throw new UnsupportedOperationException("this protocol asks no questions");
    }

    /**
     * The job goes on without these ranks. A fence that needs one of them must now fail and name it, if it waits or comes later.
     *
     * @param why one line for the user
     */
    default void lost(Ranges ranks, String why) {}

    /**
     * The user wants the survivors told of these ranks, through whatever the protocol has for that. They belong to this job,
     * and have been {@link #lost} already, or to one that it is related to by a spawn or has met in a fence.
     *
     * @param status as Muster would exit with: 128 and the number for a signal
     * @param lostHost the ranks' host, if they were lost with it
     */
    default void notifyLoss(String namespace, Ranges ranks, int status, Optional<String> lostHost) {}

    /** Takes what this protocol's session on another node sent with {@link OtherJobs#broadcast}. */
    default void receive(Bytes message) {}

    /** The job's local ranks are gone. Call back once the host has heard all that they sent, for which it waits a second at most. */
    default void drain(Runnable done) {
        done.run();
    }

    /** Called when the job's local ranks are gone. */
    default void close() {}
}
