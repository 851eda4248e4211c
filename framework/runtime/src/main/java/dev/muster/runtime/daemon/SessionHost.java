package dev.muster.runtime.daemon;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.errmgr.Failure;
import dev.muster.grpcomm.Group;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.PmiHost;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.protocol.LaunchMessages.RankReport;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.snapshots.RankWatch;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What the daemon does for one protocol's session of a launch. */
final class SessionHost implements PmiHost {
    private final String protocol;
    private final PmiService service;
    private final JobNode node;
    private final TypedMessenger channel;
    private final LaunchSpec spec;
    private final Map<Integer, LocalRank> ranks;
    private final FenceTracker fences;

    SessionHost(String protocol, PmiService service) {
        this.protocol = protocol;
        this.service = service;
        node = service.node;
        channel = service.channel;
        spec = service.spec;
        ranks = service.ranks;
        fences = service.fences;
    }

    @Override
    public Namespace namespace() {
        return spec.namespace();
    }

    @Override
    public int node() {
        return service.position;
    }

    @Override
    public OtherJobs others() {
        return service.requests().of(protocol, spec.parent());
    }

    @Override
    public boolean oversubscribed() {
        return service.oversubscribed();
    }

    @Override
    public LaunchDetails details() {
        return service.details();
    }

    @Override
    public Scratch scratch() {
        return node.facility(Scratch.class);
    }

    @Override
    public Bytes jobKey() {
        return spec.key();
    }

    @Override
    public Map<String, String> settings() {
        return spec.settings().texts();
    }

    @Override
    public void initialized(int rank, String abortCall, String finalCall, String remedy) {
        LocalRank local = requireNonNull(ranks.get(rank));
        local.abortCall = abortCall;
        local.finalCall = finalCall;
        local.remedy = remedy;
        local.initialized = true;
        service.connected(local);
    }

    @Override
    public void finalized(int rank) {
        LocalRank local = requireNonNull(ranks.get(rank));
        local.initialized = false;
        if (local.sockets != null) {
            local.sockets.conversationEnded();
        }
    }

    @Override
    public void arrived(int rank) {
        fences.arrived(requireNonNull(ranks.get(rank)));
    }

    @Override
    public void fence(Ranges participants, Bytes contribution, Consumer<List<Bytes>> done) {
        Group group = enter(participants);
        if (group.members().size() == 1) {
            node.loop().post(() -> leave(group, () -> done.accept(List.of(contribution))));
        } else {
            service.collectives.allgather(group, contribution, all -> leave(group, () -> done.accept(all)));
        }
    }

    @Override
    public void barrier(Ranges participants, Runnable done) {
        Group group = enter(participants);
        service.collectives.barrier(group, () -> leave(group, done));
    }

    private Group enter(Ranges participants) {
        Ranges members = spec.nodeDaemons();
        if (participants.size() < spec.namespace().size()) {
            members = Ranges.of(
                    Arrays.stream(participants.toArray()).map(spec::daemonOf).toArray());
        }
        Group group = new Group(protocol + " " + participants, members);
        fences.enteredFence(group.name(), participants);
        return group;
    }

    private void leave(Group group, Runnable done) {
        fences.leftFence(group.name());
        done.run();
    }

    @Override
    public void ask(int to, Bytes question, Consumer<Bytes> reply) {
        service.ask(protocol, to, question, reply);
    }

    @Override
    public void signal(Ranges chosen, String signal) {
        Set<Integer> pids = new HashSet<>();
        for (LocalRank local : ranks.values()) {
            if (chosen.contains(local.rank) && local.initialized && local.state == RankState.RUNNING) {
                pids.add(local.pid);
            }
        }
        if (!pids.isEmpty()) {
            node.facility(RankWatch.class).signal(pids, signal);
        }
    }

    @Override
    public void abort(int rank, int status, String message) {
        String what = "called " + requireNonNull(ranks.get(rank)).abortCall + " with code " + status
                + (message.isEmpty() ? "" : ": " + message);
        // A code such as 256 must not read as success.
        int exitStatus = status != 0 && (status & 0xFF) == 0 ? 1 : status & 0xFF;
        service.fail.accept(spec.failure(
                Failure.Kind.RANK_ABORTED, rank, exitStatus, what, "pid " + requireNonNull(ranks.get(rank)).pid));
    }

    @Override
    public void report(int rank, String topic, String text) {
        channel.sendToHead(new RankReport(rank, topic, text));
    }

    @Override
    public void print(int rank, Bytes lines, Consumer<Boolean> taken) {
        taken.accept(service.output.insert(rank, lines));
    }

    @Override
    public void fail(Refusal reason) {
        service.fail.accept(Failure.of(reason, spec.namespace().nodes().get(service.position)));
    }
}
