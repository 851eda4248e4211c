package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** What a daemon does for a {@link PmiSession}. Ranks are those of this node, and nodes are the namespace's. */
@ProviderType
public interface PmiHost {
    Namespace namespace();

    int node();

    /** Whether ranks here have to share CPUs, with each other or with other jobs' ranks, and so should yield when idle. */
    boolean oversubscribed();

    default LaunchDetails details() {
        return LaunchDetails.builder().build();
    }

    Scratch scratch();

    OtherJobs others();

    /** A secret of the job's ranks, the same on every node. It commands no daemon, and belongs in no variable. */
    Bytes jobKey();

    /** The run's parameters that were given a value, by name, and the components that the head has chosen. */
    Map<String, String> settings();

    /** The rank has begun to use the protocol. To exit before it has {@link #finalized} is then a failure. */
    default void initialized(int rank) {
        initialized(
                rank, "MPI_Abort", "MPI_Finalize", "Have every rank call MPI_Finalize, or MPI_Abort, before it exits.");
    }

    /**
     * The same for a protocol that does not serve MPI, with the words by which its failures are reported.
     *
     * @param remedy for a rank that exits without the final call
     */
    void initialized(int rank, String abortCall, String finalCall, String remedy);

    /**
     * The rank is done with the protocol. Its {@code PMI_FD} socket goes back to the daemon, since the rank may be a
     * script that runs another program next.
     */
    void finalized(int rank);

    /**
     * The rank has come to a point that every rank of the job must come to, such as a fence. A rank that exits having
     * come to fewer such points than another has left it waiting, which fails the job.
     */
    void arrived(int rank);

    /**
     * Exchanges data among the nodes that run any of the ranks. Each calls this once, when all of its own have come.
     *
     * @param done gets those nodes' contributions, this one's included
     */
    void fence(Ranges ranks, Bytes contribution, Consumer<List<Bytes>> done);

    /** A fence with no data, which every node knows to be one. */
    default void barrier(Ranges ranks, Runnable done) {
        fence(ranks, Bytes.EMPTY, _ -> done.run());
    }

    /** Sends a question to this protocol's session on another node. */
    void ask(int node, Bytes question, Consumer<Bytes> reply);

    /** Sends a signal such as "USR1" to those of the ranks that are between initializing and finalizing, and have a handler. */
    default void signal(Ranges ranks, String signal) {
        throw new UnsupportedOperationException("this host sends no signals");
    }

    /** The rank asks to end the job with this exit status. The message may be empty. */
    void abort(int rank, int status, String message);

    /**
     * Shows the user a rank's text on standard error. Of the texts that come with one topic, the first is printed once, with
     * all of their ranks.
     */
    default void report(int rank, String topic, String text) {
        throw new UnsupportedOperationException("this host shows no texts");
    }

    /** Adds to a rank's standard output, and answers whether it could: that may have ended, or be held up by its reader. */
    default void print(int rank, Bytes lines, Consumer<Boolean> taken) {
        taken.accept(false);
    }

    /** The protocol cannot be served, which fails the job. The same refusal from many nodes is printed once. */
    void fail(Refusal reason);
}
