package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.pmix.events.EventInbox;
import dev.muster.pmi.pmix.helper.DaemonSide;
import dev.muster.pmi.pmix.helper.HelperProcess;
import dev.muster.pmi.pmix.helper.HelperSide;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.LocalJobs;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.Neighbours;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.posix.DescriptorLimit;
import dev.muster.posix.EpollLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Stands in the daemon for a {@link PmixSession} in a helper process, so that a fault in libpmix spares the daemon. The
 * helper hears of the job only when it needs libpmix.
 */
final class IsolatedSession implements PmiSession, DaemonSide, Relay.Watcher {
    /** The rank's connection to the relay, and the relay's to the helper. */
    private static final int DESCRIPTORS_PER_RANK = 2;

    private static final int DESCRIPTORS_OF_HELPER = 8;

    private final Node node;
    private final PmiHost host;
    private final PmixFolders folders;
    private final Neighbours neighbours;
    private final List<Integer> nodeRanks;
    private final Relay relay;
    private final PmixVariables variables;

    /** What the helper is to be told, should it be needed. */
    private final List<Consumer<HelperSide>> news = new ArrayList<>();

    private final Deque<Bytes> earlyEvents = new ArrayDeque<>();
    private HelperProcess.@Nullable Use helper;
    private boolean closed;

    IsolatedSession(Node node, PmiHost host) {
        this.node = node;
        this.host = host;
        folders = new PmixFolders(host.scratch());
        relay = new Relay(
                node.facility(EpollLoop.class),
                host.namespace().name(),
                host.namespace().map().ranksOn(host.node()).length,
                this::findPort,
                this,
                host::fail);
        neighbours = new LocalJobs(node, host);
        nodeRanks = neighbours.join(() -> demand(HelperSide::start));
        variables = new PmixVariables(node, host, folders, nodeRanks, relay.port());
    }

    @Override
    public void prepare(int rank, Environment environment) {
        variables.set(rank, environment);
    }

    @Override
    public void answer(Bytes question, Consumer<Bytes> reply) {
        if (closed) {
            reply.accept(Modex.NOT_FOUND.encode());
        } else {
            demand(session -> session.answer(question, reply));
        }
    }

    @Override
    public void lost(Ranges ranks, String why) {
        tell(session -> session.lost(ranks, why));
    }

    @Override
    public void notifyLoss(String namespace, Ranges ranks, int status, Optional<String> lostHost) {
        tell(session -> session.notifyLoss(namespace, ranks, status, lostHost));
    }

    /** A job may run for weeks with no rank that connects, so only the newest events are kept for one. */
    @Override
    public void receive(Bytes message) {
        if (helper != null) {
            tell(session -> session.receive(message));
            return;
        }
        if (earlyEvents.isEmpty()) {
            tell(session -> {
                earlyEvents.forEach(session::receive);
                earlyEvents.clear();
            });
        } else if (earlyEvents.size() == EventInbox.MAX_WAITING) {
            earlyEvents.remove();
        }
        earlyEvents.add(message);
    }

    @Override
    public void drain(Runnable done) {
        if (helper == null) {
            done.run();
        } else {
            relay.whenIdle(() -> tell(session -> session.drain(done)));
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            relay.close();
            neighbours.leave();
            if (helper != null) {
                helper.session().close();
                helper.end();
            }
        }
    }

    @Override
    public PmiHost host() {
        return host;
    }

    @Override
    public Setup setup() {
        Logger log = node.log(Pmi.FRAMEWORK);
        int verbosity = log.isDebugEnabled() ? 2 : log.isInfoEnabled() ? 1 : 0;
        return new Setup(node.self().rank(), nodeRanks, folders.encode(), verbosity);
    }

    @Override
    public void log(String line) {
        node.log(Pmi.FRAMEWORK).info("{}", line);
    }

    @Override
    public void startNeighbour(String job, Runnable started) {
        neighbours.start(job, started);
    }

    /** A helper that does not answer has crashed, and a rank must not fail of that before its job does. */
    @Override
    public void dropped(Runnable passOn) {
        findPort(_ -> passOn.run());
    }

    private void findPort(IntConsumer reply) {
        demand(session -> session.findPort(port -> {
            if (!closed) {
                reply.accept(port);
            }
        }));
    }

    /** For a call that is no reason to start libpmix. */
    private void tell(Consumer<HelperSide> call) {
        if (helper == null) {
            news.add(call);
        } else if (!closed) {
            call.accept(helper.session());
        }
    }

    private void demand(Consumer<HelperSide> call) {
        if (closed) {
            return;
        }
        if (helper == null) {
            try {
                DescriptorLimit.reserve(DESCRIPTORS_PER_RANK * nodeRanks.size() + DESCRIPTORS_OF_HELPER);
                helper = HelperProcess.open(node, this);
            } catch (Refusal refusal) {
                host.fail(refusal);
                return;
            }
            news.forEach(this::tell);
            news.clear();
        }
        call.accept(helper.session());
    }
}
