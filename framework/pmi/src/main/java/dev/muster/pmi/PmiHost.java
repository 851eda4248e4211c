package dev.muster.pmi;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** What a daemon does for a {@link PmiSession}. Ranks are those of this node, and nodes are the namespace's. */
@ProviderType
public interface PmiHost {
    Namespace namespace();

    int node();

    /** Whether this node has more ranks than CPUs, so that ranks should yield when idle. */
    boolean oversubscribed();

    Scratch scratch();

    /** The rank has begun to use the protocol. To exit before it has {@link #finalized} is then a failure. */
    void initialized(int rank);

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

    /** The rank asks to end the job with this exit status. The message may be empty. */
    void abort(int rank, int status, String message);

    /** The protocol cannot be served, which fails the job. The same refusal from many nodes is printed once. */
    void fail(Refusal reason);
}
