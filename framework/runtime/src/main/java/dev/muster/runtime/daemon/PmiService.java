package dev.muster.runtime.daemon;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiSession;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.pmisocket.RankSockets;
import dev.muster.runtime.protocol.JobServiceMessages.ForeignAnswer;
import dev.muster.runtime.protocol.JobServiceMessages.ForeignQuestion;
import dev.muster.runtime.protocol.JobServiceMessages.LossNotice;
import dev.muster.runtime.protocol.JobServiceMessages.PmiBroadcast;
import dev.muster.runtime.protocol.LaunchMessages.PmiAnswer;
import dev.muster.runtime.protocol.LaunchMessages.PmiQuestion;
import dev.muster.runtime.protocol.LaunchMessages.RanksConnected;
import dev.muster.runtime.protocol.LaunchMessages.Warning;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.NodeStatus;
import dev.muster.services.LocalSockets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves a node's ranks with every PMI protocol at once. */
final class PmiService {
    private static final int MAX_EARLY_MESSAGES = 512;

    private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(1);

    // What its sessions' hosts share.
    final JobNode node;
    final TypedMessenger channel;
    final LaunchCollectives collectives;
    final LaunchSpec spec;

    final int position;
    final Map<Integer, LocalRank> ranks;
    final Consumer<Failure> fail;
    final OutputPump output;
    final FenceTracker fences;

    private final Map<String, PmiSession> sessions = new LinkedHashMap<>();
    private final Map<Long, Consumer<Bytes>> openQuestions = new HashMap<>();
    /** What has come for the sessions before they were open. */
    private final List<Runnable> early = new ArrayList<>();

    private boolean opened;
    private long nextQuestion;
    private int ranksConnected;
    private LaunchDetails details = LaunchDetails.builder().build();
    private boolean oversubscribed;
    private @Nullable HeadRequests requests;

    PmiService(
            JobNode node,
            TypedMessenger channel,
            LaunchCollectives collectives,
            LaunchSpec spec,
            Map<Integer, LocalRank> ranks,
            OutputPump output,
            Consumer<Failure> fail) {
        this.node = node;
        this.channel = channel;
        this.collectives = collectives;
        this.spec = spec;

        this.position = spec.nodeOf(channel.raw().self());
        this.ranks = ranks;
        this.output = output;
        this.fail = fail;
        this.fences = new FenceTracker(node, channel, spec, fail, collectives::logProgress);
        channel.listen(PmiQuestion.class, (from, message) -> node.loop().post(() -> answer(from, message)));
        channel.listen(ForeignQuestion.class, (_, message) -> node.loop().post(() -> answerOtherJob(message)));
        channel.listen(PmiBroadcast.class, (_, message) -> {
            if (message.sender() != channel.raw().self()) {
                whenOpen(() -> receive(message));
            }
        });
        if (node.get(Frameworks.NOTIFY)) {
            channel.listen(LossNotice.class, (_, notice) -> whenOpen(() -> notifyLoss(notice)));
        }
        channel.listen(PmiAnswer.class, (_, message) -> {
            Consumer<Bytes> asker = openQuestions.remove(message.id());
            if (asker != null) {
                asker.accept(message.answer());
            }
        });
    }

    /** Comes before any protocol is opened. */
    void describe(LaunchDetails launch) {
        details = launch;
        Ranges used = Ranges.NONE;
        int bound = 0;
        for (int rank : ranks.keySet()) {
            used = used.union(launch.cpus(rank));
            bound += launch.cpus(rank).isEmpty() ? 0 : 1;
        }
        oversubscribed = bound > used.size()
                || launch.ranksOnNode() > node.facility(Topology.class).cpus().size();
    }

    void open(Selector.Chosen<Pmi> protocol) {
        sessions.put(protocol.name(), protocol.component().open(node, new SessionHost(protocol.name(), this)));
    }

    /** All sessions are open, and know which ranks are lost. */
    void opened() {
        opened = true;
        if (node.get(Frameworks.PMI_PORT) && Set.of("pmix", "java").containsAll(sessions.keySet())) {
            channel.sendToHead(new Warning(
                    "--pmi-port has no effect, since neither of the pmi components pmi1 and pmi2 is in use"));
        }
        early.forEach(Runnable::run);
        early.clear();
    }

    private void whenOpen(Runnable delivery) {
        if (opened) {
            delivery.run();
        } else if (!ranks.isEmpty() && early.size() < MAX_EARLY_MESSAGES) {
            early.add(delivery);
        }
    }

    private void receive(PmiBroadcast message) {
        PmiSession session = sessions.get(message.protocol());
        if (session != null) {
            session.receive(message.message());
        }
    }

    private void notifyLoss(LossNotice notice) {
        for (PmiSession session : sessions.values()) {
            session.notifyLoss(notice.namespace(), notice.ranks(), notice.status(), notice.lostHost());
        }
    }

    void lost(Ranges lost, String why) {
        fences.lost(lost);
        sessions.values().forEach(session -> session.lost(lost, why));
    }

    void prepare(int rank, Environment environment) {
        for (PmiSession session : sessions.values()) {
            session.prepare(rank, environment);
        }
        RankSockets sockets = new RankSockets(
                node.loop(), rank, spec.namespace().size(), sessions.values(), line -> notUnderstood(rank, line));
        requireNonNull(ranks.get(rank)).sockets = sockets;
        if (node.get(Frameworks.PMI_PORT)) {
            int port = sockets.listen(
                    node.facility(LocalSockets.class),
                    reason -> fail.accept(
                            Failure.of(reason, spec.namespace().nodes().get(position))));
            // MPICH looks for a port only if there is no descriptor.
            environment
                    .removeIf("PMI_FD"::equals)
                    .set("PMI_PORT", "127.0.0.1:" + port)
                    .set("PMI_ID", rank);
        }
    }

    void attach(int rank, Conduit socket) {
        requireNonNull(requireNonNull(ranks.get(rank)).sockets).attach(socket);
    }

    private void notUnderstood(int rank, String greeting) {
        fail.accept(spec.failure(
                Failure.Kind.RANK_FAILED,
                rank,
                Refusal.EXIT_STATUS,
                "wrote to its PMI socket (PMI_FD, descriptor 3 or PMI_PORT) what no pmi component in use understands: '"
                        + greeting
                        + "'\nAllow more components with --mca pmi, or have the program use another descriptor.",
                ""));
    }

    void detach(int rank) {
        LocalRank local = requireNonNull(ranks.get(rank));
        if (local.sockets != null) {
            local.sockets.close();
            local.sockets = null;
        }
    }

    List<NodeStatus.FenceSeries> fences() {
        return fences.fences();
    }

    /** A rank's last words, such as the reason why it failed, may still be on their way through a session. */
    void drain(Runnable done) {
        Set<PmiSession> busy = new HashSet<>(sessions.values());
        List<Loop.Timer> deadline = new ArrayList<>();
        for (PmiSession session : sessions.values()) {
            Runnable drained = () -> {
                if (busy.remove(session) && busy.isEmpty() && !deadline.isEmpty()) {
                    deadline.getFirst().cancel();
                    done.run();
                }
            };
            // One that throws must not keep the head from hearing that the ranks are gone.
            node.loop().execute(() -> session.drain(drained));
        }
        if (busy.isEmpty()) {
            done.run();
        } else {
            deadline.add(node.loop().after(TIME_TO_DRAIN, () -> {
                busy.clear();
                done.run();
            }));
        }
    }

    void close() {
        // One that throws fails the job, but the others are still closed and the head still hears that the ranks are
        // gone.
        sessions.values().forEach(session -> node.loop().execute(session::close));
        sessions.clear();
        ranks.keySet().forEach(this::detach);
        openQuestions.clear();
        fences.close();
        if (requests != null) {
            requests.close();
        }
    }

    LaunchDetails details() {
        return details;
    }

    boolean oversubscribed() {
        return oversubscribed;
    }

    HeadRequests requests() {
        if (requests == null) {
            requests = new HeadRequests(channel);
        }
        return requests;
    }

    /** The rank has begun to use a protocol. */
    void connected(LocalRank local) {
        if (!local.connected && ++ranksConnected == ranks.size() && spec.reportsStart()) {
            channel.sendToHead(new RanksConnected(ranksConnected));
        }
        local.connected = true;
    }

    /** Sends a question to a protocol's session on another node. */
    void ask(String protocol, int to, Bytes question, Consumer<Bytes> reply) {
        long id = nextQuestion++;
        openQuestions.put(id, reply);
        channel.send(spec.daemonOfNode().nodeOf(to), new PmiQuestion(id, protocol, question));
    }

    private void answer(int asker, PmiQuestion message) {
        PmiSession session = sessions.get(message.protocol());
        if (session != null) {
            session.answer(message.question(), answer -> channel.send(asker, new PmiAnswer(message.id(), answer)));
        }
    }

    private void answerOtherJob(ForeignQuestion message) {
        PmiSession session = sessions.get(message.protocol());
        if (session == null) {
            channel.sendToHead(new ForeignAnswer(message.id(), Optional.empty()));
        } else {
            session.answer(
                    message.question(),
                    answer -> channel.sendToHead(new ForeignAnswer(message.id(), Optional.of(answer))));
        }
    }
}
