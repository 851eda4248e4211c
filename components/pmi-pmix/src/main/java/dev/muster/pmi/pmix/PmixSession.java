package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.events.EventInbox;
import dev.muster.pmi.pmix.helper.HelperSide;
import dev.muster.pmi.pmix.loader.LibraryChoice;
import dev.muster.pmi.pmix.relay.Greeting;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.Neighbours;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.pmi.pmix.upcalls.Upcalls;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Serves one job with the libpmix of this process, which starts when it is needed. */
final class PmixSession implements HelperSide, RankAccess.Backend {
    private final Node node;
    private final PmiHost host;
    private final RankAccess access;
    private final int[] localRanks;
    private final LocalLosses localLosses = new LocalLosses(this::relay, this::served);
    private Ranges lost = Ranges.NONE;
    private @Nullable ServedJob served;
    private @Nullable EventInbox events;
    private boolean closed;

    PmixSession(Node node, PmiHost host, PmixFolders folders, LibraryChoice choice, Neighbours neighbours) {
        this.node = node;
        this.host = host;
        localRanks = host.namespace().map().ranksOn(host.node());
        access = new RankAccess(node, host, folders, choice, neighbours, this, localLosses);
    }

    @Override
    public void prepare(int rank, Environment environment) {
        access.prepare(rank, environment);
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
    public void notifyLoss(String namespace, Ranges ranks, int status, Optional<String> lostHost) {
        if (!closed) {
            events().notifyLoss(namespace, ranks, status, lostHost);
        }
    }

    @Override
    public void receive(Bytes message) {
        if (!closed) {
            events().receive(message);
        }
    }

    @Override
    public void drain(Runnable done) {
        if (served == null) {
            done.run();
        } else {
            // What libpmix has said meanwhile is among the loop's tasks.
            access.relay.whenIdle(() -> node.loop().post(done));
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            access.close();
            if (served != null) {
                served.close();
            }
        }
    }

    @Override
    public void start() {
        served();
    }

    @Override
    public void findPort(IntConsumer reply) {
        served().whenReady(_ -> reply.accept(access.relay.port()));
    }

    /** libpmix would drop a rank whose messages it cannot read, and Open MPI would then run each rank alone. */
    @Override
    public void findServer(Greeting greeting, IntConsumer connect) {
        served().whenReady(server -> {
            Library library = server.library();
            if (library.version().isBefore(greeting.oldestServer())) {
                host.fail(new Refusal(
                        "the ranks use libpmix " + greeting.version() + ", and need "
                                + greeting.oldestServer().series() + " or newer as their server, but " + library.file()
                                + " has version " + library.version(),
                        "Name the newest libpmix that any of the programs uses with --mca " + Library.FILE.name()
                                + " PATH."));
            } else {
                connect.accept(server.port());
            }
        });
    }

    private EventInbox events() {
        if (events == null) {
            events = new EventInbox(host.namespace().name());
            if (served != null) {
                events.open(served);
            }
        }
        return events;
    }

    private Relay relay() {
        return access.relay;
    }

    private ServedJob served() {
        if (served == null) {
            ServedJob job = new ServedJob(node, host, access.neighbours);
            served = job;
            job.requests().lost(lost);
            access.choice.whenMade(libraries -> {
                if (!closed) {
                    job.start(libraries, access.folders, access.nodeRanks, Upcalls::module);
                }
            });
            if (events != null) {
                events.open(served);
            }
        }
        return served;
    }
}
