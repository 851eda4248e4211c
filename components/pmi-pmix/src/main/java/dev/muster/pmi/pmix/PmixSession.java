package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.WireReader;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.LocalJobs;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.pmi.pmix.server.Server;
import dev.muster.pmi.pmix.upcalls.Upcalls;
import dev.muster.posix.EpollLoop;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Gives ranks the variables that libpmix would, with the port of a relay, so that libpmix can start when needed. */
final class PmixSession implements PmiSession {
    /** A client looks for the variable of the newest version that it knows. */
    private static final List<String> URI_VARIABLES = List.of(
            "PMIX_SERVER_URI2", "PMIX_SERVER_URI21", "PMIX_SERVER_URI3", "PMIX_SERVER_URI4", "PMIX_SERVER_URI41");

    private final Node node;
    private final PmiHost host;
    private final PmixFolders folders;
    private final Relay relay;
    private final Environment common = new Environment();
    private final int[] localRanks;
    private final List<Integer> nodeRanks;
    private final LocalLosses localLosses = new LocalLosses(this::relay, this::served);
    /** Has libpmix serve the job, if it does not yet. */
    private final Runnable starter = this::served;

    private Ranges lost = Ranges.NONE;
    private @Nullable ServedJob served;
    private boolean closed;

    PmixSession(Node node, PmiHost host) {
        this.node = node;
        this.host = host;
        folders = new PmixFolders(host.scratch());
        localRanks = host.namespace().map().ranksOn(host.node());
        relay = new Relay(
                node.facility(EpollLoop.class),
                host.namespace().name(),
                localRanks.length,
                this::findServer,
                localLosses,
                host::fail);
        String uri = Server.SERVER_NAME + "." + node.self().rank() + Server.LOOPBACK + relay.port();
        for (String name : URI_VARIABLES) {
            common.set(name, uri);
        }
        common.set("PMIX_NAMESPACE", host.namespace().name())
                .set("PMIX_HOSTNAME", host.namespace().nodes().get(host.node()))
                .set("PMIX_SECURITY_MODE", "native")
                .set("PMIX_GDS_MODULE", Server.STORE)
                .set("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
        nodeRanks = LocalJobs.join(host.namespace().name(), starter, localRanks.length);
    }

    @Override
    public void prepare(int rank, Environment environment) {
        MpiConventions.setVariables(environment);
        folders.prepare(environment);
        environment
                .setAll(common)
                .set("PMIX_RANK", rank)
                .set("OMPI_COMM_WORLD_NODE_RANK", nodeRanks.get(Arrays.binarySearch(localRanks, rank)));
        if (host.oversubscribed()) {
            environment.setIfAbsent("OMPI_MCA_mpi_yield_when_idle", "1");
        }
    }

    /** Direct modex: another node wants the data of one of this node's ranks. */
    @Override
    public void answer(Bytes question, Consumer<Bytes> reply) {
        int rank = new WireReader(question).integer();
        if (lost.contains(rank)) {
            reply.accept(Modex.RANK_LOST.encode());
        } else if (closed) {
            reply.accept(Modex.NOT_FOUND.encode());
        } else {
            served().read(rank, reply);
        }
    }

    @Override
    public void lost(Ranges ranks, String why) {
        Ranges before = lost;
        lost = lost.union(ranks);
        if (served != null) {
            served.requests().lost(ranks);
        }
        for (int rank : localRanks) {
            if (!closed && ranks.contains(rank) && !before.contains(rank)) {
                localLosses.add(rank);
            }
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            relay.close();
            LocalJobs.leave(host.namespace().name(), starter, nodeRanks);
            if (served != null) {
                served.close();
            }
        }
    }

    private void findServer(IntConsumer connect) {
        served().whenReady(server -> connect.accept(server.port()));
    }

    private Relay relay() {
        return relay;
    }

    private ServedJob served() {
        if (served == null) {
            served = new ServedJob(node, host);
            served.requests().lost(lost);
            served.start(folders, nodeRanks, Upcalls::module);
        }
        return served;
    }
}
