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
import dev.muster.pmi.pmix.loader.LibraryChoice;
import dev.muster.pmi.pmix.relay.Greeting;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.Neighbours;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.posix.process.DescriptorLimit;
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
final class IsolatedSession implements PmiSession, DaemonSide, Relay.Watcher, RankAccess.Backend {
    /** The rank's connection to the relay, and the relay's to the helper. */
    private static final int DESCRIPTORS_PER_RANK = 2;

    private static final int DESCRIPTORS_OF_HELPER = 8;

    private final Node node;
    private final PmiHost host;
    private final RankAccess access;

    /** What the helper is to be told, should it be needed. */
    private final List<Consumer<HelperSide>> news = new ArrayList<>();

    private final Deque<Bytes> earlyEvents = new ArrayDeque<>();
    /** The questions that wait for the choice of a libpmix. */
    private final List<Consumer<Bytes>> askers = new ArrayList<>();

    private HelperProcess.@Nullable Use helper;
    private boolean closed;

    IsolatedSession(Node node, PmiHost host, PmixFolders folders, LibraryChoice choice, Neighbours neighbours) {
        this.node = node;
        this.host = host;
        access = new RankAccess(node, host, folders, choice, neighbours, this, this);
    }

    @Override
    public void prepare(int rank, Environment environment) {
        access.prepare(rank, environment);
    }

    @Override
    public void answer(Bytes question, Consumer<Bytes> reply) {
        if (closed) {
            reply.accept(Modex.NOT_FOUND.encode());
        } else {
            if (helper == null) {
                askers.add(reply);
            }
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
            access.relay.whenIdle(() -> tell(session -> session.drain(done)));
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            access.close();
            askers.forEach(asker -> asker.accept(Modex.NOT_FOUND.encode()));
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
    public DaemonSide.Setup setup() {
        Logger log = node.log(Pmi.FRAMEWORK);
        int verbosity = log.isDebugEnabled() ? 2 : log.isInfoEnabled() ? 1 : 0;
        return new DaemonSide.Setup(
                node.self().rank(),
                access.nodeRanks,
                access.folders.encode(),
                access.choice.made().orElseThrow(),
                verbosity);
    }

    @Override
    public void log(String line) {
        node.log(Pmi.FRAMEWORK).info("{}", line);
    }

    @Override
    public void startNeighbour(String job, Runnable started) {
        access.neighbours.start(job, started);
    }

    /** A helper that does not answer has crashed, and a rank must not fail of that before its job does. */
    @Override
    public void dropped(Runnable passOn) {
        findPort(_ -> passOn.run());
    }

    @Override
    public void start() {
        demand(HelperSide::start);
    }

    @Override
    public void findServer(Greeting greeting, IntConsumer reply) {
        findPort(reply);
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
        access.choice.whenMade(libraries -> {
            if (!closed && (helper != null || openHelper(libraries.first()))) {
                tell(call);
            }
        });
    }

    private boolean openHelper(String library) {
        try {
            DescriptorLimit.reserve(DESCRIPTORS_PER_RANK * access.nodeRanks.size() + DESCRIPTORS_OF_HELPER);
            helper = HelperProcess.open(node, library, this);
        } catch (Refusal refusal) {
            host.fail(refusal);
            return false;
        }
        askers.clear();
        news.forEach(this::tell);
        news.clear();
        return true;
    }
}
