package dev.muster.pmi.pmix;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.loader.LibraryChoice;
import dev.muster.pmi.pmix.relay.Greeting;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.Neighbours;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.posix.io.EpollLoop;
import java.util.List;
import java.util.function.IntConsumer;

/** How a job's ranks reach libpmix, wherever that runs: the relay, the variables that lead to it, and the choice of the library. */
final class RankAccess {
    /** The session that libpmix is behind. */
    interface Backend {
        /** Has libpmix serve the job, if it does not yet. */
        void start();

        /** Replies with the port to which a rank's connection is to be passed on, unless the job fails. */
        void findServer(Greeting greeting, IntConsumer reply);
    }

    final PmixFolders folders;
    final LibraryChoice choice;
    final Neighbours neighbours;
    final List<Integer> nodeRanks;
    final Relay relay;

    private final Backend backend;
    private final PmixVariables variables;

    RankAccess(
            Node node,
            PmiHost host,
            PmixFolders folders,
            LibraryChoice choice,
            Neighbours neighbours,
            Backend backend,
            Relay.Watcher watcher) {
        this.folders = folders;
        this.choice = choice;
        this.neighbours = neighbours;
        this.backend = backend;
        relay = new Relay(
                node.facility(EpollLoop.class),
                host.namespace().name(),
                host.namespace().map().ranksOn(host.node()).length,
                this::connected,
                watcher,
                host::fail);
        nodeRanks = neighbours.join(backend::start);
        variables = new PmixVariables(node, host, folders, nodeRanks, relay.port());
    }

    void prepare(int rank, Environment environment) {
        choice.note(rank, environment);
        variables.set(rank, environment);
    }

    void close() {
        relay.close();
        neighbours.leave();
    }

    private void connected(Greeting greeting, IntConsumer reply) {
        neighbours.followParent();
        choice.searchFrom(greeting.rank(), greeting.oldestServer());
        backend.findServer(greeting, reply);
    }
}
