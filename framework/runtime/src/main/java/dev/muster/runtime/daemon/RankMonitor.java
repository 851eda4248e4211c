package dev.muster.runtime.daemon;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.pmi.LaunchDetails;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.counters.RankCounters;
import dev.muster.runtime.history.RankAccounting;
import dev.muster.runtime.pmisocket.ClosedDescriptorWatch;
import dev.muster.runtime.protocol.LaunchMessages.RankDeparted;
import dev.muster.runtime.protocol.LaunchMessages.RankFailure;
import dev.muster.runtime.protocol.LaunchMessages.RankFinished;
import dev.muster.runtime.protocol.LaunchMessages.RankOutputEnded;
import dev.muster.runtime.protocol.LaunchMessages.RankStarted;
import dev.muster.runtime.protocol.LaunchMessages.RanksExited;
import dev.muster.runtime.protocol.LaunchMessages.RanksGone;
import dev.muster.runtime.protocol.LaunchMessages.RanksLost;
import dev.muster.runtime.protocol.LaunchMessages.RanksStarted;
import dev.muster.runtime.protocol.LaunchMessages.Warning;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.NodeStatus;
import dev.muster.runtime.snapshots.NodeSaves;
import dev.muster.runtime.stall.NodeActivity;
import dev.muster.runtime.terminal.NodeTerminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the ranks of one launch on one node: connects each to its streams and services, and tells the head how it fares. */
final class RankMonitor implements LocalRanks.Listener {
    private static final int TERM = 15;
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    private final JobNode node;
    private final TypedMessenger channel;
    private final LaunchSpec spec;
    private final Runnable whenGone;
    private final Map<Integer, LocalRank> ranks = new LinkedHashMap<>();
    private final PmiService pmi;
    private final OutputPump output;
    private final InputFeed input;
    private final RankBatch exited;
    private final RankBatch outputEnded;
    private final @Nullable RankAccounting accounting;
    private final @Nullable NodeTerminal terminal;
    private @Nullable LocalRanks processes;
    private @Nullable NodeSaves saves;
    private @Nullable NodeActivity activity;
    private @Nullable UsageWatch usage;
    private @Nullable SchedulerTermination termination;
    private @Nullable LastLinesSender lastLines;
    private RanksLost lost;
    private RankDeparted earliestExit = new RankDeparted(0, Integer.MAX_VALUE);
    private int ranksStarted;
    private boolean gone;

    RankMonitor(
            JobNode node, TypedMessenger channel, LaunchSpec spec, LaunchCollectives collectives, Runnable whenGone) {
        this.node = node;
        this.channel = channel;
        this.spec = spec;
        this.whenGone = whenGone;
        int readers = 0;
        for (int rank : spec.ranksOf(channel.raw().self())) {
            ranks.put(rank, new LocalRank(rank));
            readers += spec.inputOf(rank) == RankSpec.Input.FORWARDED ? 1 : 0;
        }
        int size = spec.namespace().size();
        lost = new RanksLost(
                spec.ranks().size() == size ? Ranges.NONE : Ranges.below(size).without(spec.ranks()),
                "this rank was restarted alone");
        output = new OutputPump(
                node.loop(),
                channel,
                spec.streams().outputWindow(),
                Duration.ofMillis(node.get(Frameworks.LINE_WAIT_MS)));
        pmi = new PmiService(node, channel, collectives, spec, ranks, output, this::fail);
        input = new InputFeed(channel, readers);
        accounting = spec.reportsAccounts() ? new RankAccounting(node.loop(), channel::sendToHead) : null;
        terminal = ranks.containsKey(spec.streams().terminalRank()) ? new NodeTerminal(channel, spec.streams()) : null;
        exited = new RankBatch(
                node.loop(), ranks.size(), some -> channel.sendToHead(new RanksExited(some, earliestExit)));
        outputEnded = new RankBatch(node.loop(), ranks.size(), some -> channel.sendToHead(new RankOutputEnded(some)));
        channel.listen(RanksLost.class, (_, message) -> lost(message));
    }

    Set<Integer> numbers() {
        return ranks.keySet();
    }

    /** Returns an odls that also gives the terminal to its rank, if that is one of these. */
    Odls givingTerminal(Odls odls) {
        return terminal == null ? odls : terminal.around(odls);
    }

    void useSaves(NodeSaves prepared) {
        saves = prepared;
    }

    void useActivity(NodeActivity watched) {
        activity = watched;
        output.onRead(watched::sawLife);
    }

    /** Counts the ranks that run or are about to. */
    int alive() {
        int alive = 0;
        for (LocalRank rank : ranks.values()) {
            alive += rank.state == RankState.STARTING || rank.state == RankState.RUNNING ? 1 : 0;
        }
        return alive;
    }

    /** Returns the process of each rank, or 0 for one that does not run. */
    List<Integer> pids() {
        return ranks.values().stream()
                .map(rank -> rank.state == RankState.RUNNING || rank.state == RankState.ENDING ? rank.pid : 0)
                .toList();
    }

    void openServices(Selector selector, LaunchDetails details) {
        pmi.describe(details);
        selector.openAll(Frameworks.PMI, pmi::open, this::warn);
        if (!lost.ranks().isEmpty()) {
            pmi.lost(lost.ranks(), lost.why());
        }
        pmi.opened();
    }

    void addServiceVariables(int rank, Environment environment) {
        pmi.prepare(rank, environment);
        if (saves != null) {
            saves.setVariables(rank, environment);
        }
    }

    void hintIfNotRun(int rank, String hint) {
        requireNonNull(ranks.get(rank)).hintIfNotRun = hint;
    }

    void follow(List<RankSpec> specs, LocalRanks started, UsageWatch watch) {
        if (accounting != null) {
            accounting.follow(specs, started);
        }
        processes = started;
        usage = watch;
    }

    private void lost(RanksLost more) {
        lost = new RanksLost(lost.ranks().union(more.ranks()), more.why());
        pmi.lost(more.ranks(), more.why());
        for (LocalRank rank : ranks.values()) {
            // A rank that has called MPI_Abort is only frozen.
            if (processes != null
                    && rank.state == RankState.RUNNING
                    && more.ranks().contains(rank.rank)) {
                processes.discard(rank.rank);
            }
        }
    }

    void end(Duration patience, Duration grace) {
        if (accounting != null) {
            accounting.lastLook();
        }
        for (LocalRank rank : ranks.values()) {
            rank.on(RankState.Event.TOLD_TO_END);
        }
        LocalRanks running = processes;
        if (running != null && termination != null) {
            termination.terminate(grace, () -> running.end(patience, grace), left -> running.end(left, Duration.ZERO));
        } else if (running != null) {
            running.end(patience, grace);
        } else if (!gone) {
            gone();
        }
    }

    SchedulerTermination termination() {
        if (termination == null) {
            termination = new SchedulerTermination(node.loop());
        }
        return termination;
    }

    void signal(RankSignal signal) {
        if (processes != null) {
            processes.signal(signal);
        }
    }

    void signalGroups(int number) {
        if (number == TERM && termination != null) {
            termination.terminate(Duration.ZERO, () -> sendToGroups(number), _ -> {});
        } else {
            sendToGroups(number);
        }
    }

    private void sendToGroups(int number) {
        if (processes != null && !processes.signalGroups(number)) {
            warn("signal " + number + " was not forwarded, since the odls component cannot send it");
        }
    }

    NodeStatus status() {
        Map<Integer, LocalRanks.Usage> used = processes == null ? Map.of() : processes.usage();
        List<NodeStatus.Rank> statuses = new ArrayList<>();
        for (LocalRank rank : ranks.values()) {
            statuses.add(
                    rank.status(used.getOrDefault(rank.rank, new LocalRanks.Usage(0, 0, false)), history(rank.rank)));
        }
        return new NodeStatus(statuses, pmi.fences());
    }

    List<RankCounters> counters() {
        Map<Integer, OutputPump.Written> written = output.written();
        long nowNs = node.loop().nowNs();
        List<RankCounters> all = new ArrayList<>();
        for (NodeStatus.Rank rank : status().ranks()) {
            OutputPump.Written own = written.getOrDefault(rank.rank(), new OutputPump.Written(nowNs, 0, nowNs, false));
            all.add(new RankCounters(
                    rank.rank(),
                    rank.pid(),
                    own.blocked() && rank.state().equals("running") ? "blocked" : rank.state(),
                    (nowNs - own.openedNs()) / 1_000_000,
                    rank.cpuMs(),
                    rank.residentKb(),
                    own.bytes(),
                    (nowNs - own.lastNs()) / 1_000_000));
        }
        return all;
    }

    private String history(int rank) {
        return usage == null ? "" : usage.describe(rank);
    }

    void fail(Failure failure) {
        if (saves != null) {
            saves.lastLook();
        }
        if (failure.kind() == Failure.Kind.RANK_ABORTED && processes != null) {
            // MPICH 5 returns from MPI_Abort. Killed at once, it would make its peers fail in ways of their own.
            processes.freeze(failure.ranks().get(0));
        } else if (spec.survivesFailures() && processes != null) {
            for (int rank : failure.ranks().toArray()) {
                processes.discard(rank);
                output.drain(rank);
            }
        }
        if (failure.ranks().size() == 1) {
            Optional.ofNullable(ranks.get(failure.ranks().get(0))).ifPresent(lastLines()::failed);
        }
        if (accounting != null) {
            accounting.failed(failure);
        }
        channel.sendToHead(new RankFailure(failure));
    }

    private LastLinesSender lastLines() {
        if (lastLines == null) {
            lastLines = new LastLinesSender(channel, spec.survivesFailures());
        }
        return lastLines;
    }

    @Override
    public void started(int rank, int pid, RankStreams streams) {
        LocalRank local = requireNonNull(ranks.get(rank));
        local.pid = pid;
        if (saves != null) {
            saves.started(rank, pid);
        }
        if (activity != null) {
            activity.started();
        }
        if (accounting != null) {
            accounting.started(rank, pid);
        }
        local.on(RankState.Event.STARTED);
        if (spec.streams().rankEvents()) {
            channel.sendToHead(new RankStarted(rank, pid));
        }
        if (++ranksStarted == ranks.size() && spec.reportsStart()) {
            channel.sendToHead(new RanksStarted(ranksStarted));
        }
        pmi.attach(rank, streams.pmi());
        if (terminal != null && rank == terminal.rank()) {
            output.addTerminal(rank, new ClosedDescriptorWatch(streams.output(), this::warn));
            terminal.opened(streams);
            return;
        }
        Conduit errors = streams.errors();
        output.add(
                rank,
                new RankStreams(
                        streams.input(),
                        new ClosedDescriptorWatch(streams.output(), this::warn),
                        errors == null ? null : new ClosedDescriptorWatch(errors, this::warn),
                        streams.pmi()));
        if (streams.input() != null) {
            input.add(rank, streams.input());
        }
    }

    @Override
    public void notStarted(int rank, int status, String reason) {
        if (activity != null) {
            activity.started();
        }
        if (requireNonNull(ranks.get(rank)).on(RankState.Event.NOT_STARTED) == RankState.FAILED) {
            fail(spec.failure(Failure.Kind.RANK_NOT_STARTED, rank, status, "could not start: " + reason, ""));
        }
        if (accounting != null) {
            accounting.notStarted(
                    rank,
                    status,
                    "could not start: " + reason.lines().findFirst().orElse(""));
        }
        if (spec.inputOf(rank) == RankSpec.Input.FORWARDED) {
            input.skip();
        }
        exited.add(rank);
    }

    @Override
    public void exited(int rank, Exit exit) {
        // Later in this turn of the loop, after any last message on its PMI socket.
        Runnable judge = () -> judge(requireNonNull(ranks.get(rank)), exit);
        node.loop().post(() -> {
            if (termination == null) {
                judge.run();
            } else {
                termination.whenSettled(judge);
            }
        });
    }

    private void judge(LocalRank local, Exit exit) {
        int rank = local.rank;
        boolean deserted =
                exit.status() == 0 && local.initialized && spec.namespace().size() > 1;
        boolean well = exit.status() == 0 && !deserted;
        if (saves != null) {
            saves.exited(rank, local.pid, well);
        }
        RankState state = local.on(well ? RankState.Event.EXITED_WELL : RankState.Event.EXITED_BADLY);
        if (state == RankState.FAILED && deserted) {
            fail(spec.failure(
                    Failure.Kind.RANK_DESERTED,
                    rank,
                    Refusal.EXIT_STATUS,
                    local.unfinished(spec.survivesFailures()),
                    "pid " + local.pid));
        } else if (state == RankState.FAILED) {
            String history = history(rank);
            String detail = "pid " + local.pid + ", peak memory " + exit.peakMemory()
                    + (history.isEmpty() ? "" : "; " + history);
            boolean notRun =
                    !local.hintIfNotRun.isEmpty() && (exit.status() == NOT_FOUND || exit.status() == NOT_EXECUTABLE);
            fail(
                    notRun
                            ? spec.failure(
                                    Failure.Kind.RANK_NOT_STARTED,
                                    rank,
                                    exit.status(),
                                    exit.how() + "\n" + local.hintIfNotRun,
                                    "")
                            : spec.failure(Failure.Kind.RANK_FAILED, rank, exit.status(), exit.how(), detail));
        } else if (state == RankState.EXITED && local.arrivals < earliestExit.arrivals()) {
            earliestExit = new RankDeparted(rank, local.arrivals);
        }
        if (accounting != null) {
            accounting.exited(rank, state.name().toLowerCase(Locale.ROOT), exit);
        }
        pmi.detach(rank);
        input.remove(rank);
        boolean hadTerminal = rank == spec.streams().terminalRank();
        if (hadTerminal) {
            // The user gets the terminal back now, even if a child of the rank still has it open.
            output.drain(rank);
        }
        output.afterOutputOf(rank, () -> {
            if (hadTerminal) {
                requireNonNull(terminal).closed();
            }
            Bytes tail = output.takeErrorTail(rank);
            if (!well) {
                lastLines().ended(local, exit.status(), tail);
            }
            if (spec.streams().rankEvents()) {
                channel.sendToHead(new RankFinished(rank, exit.status()));
            }
            outputEnded.add(rank);
        });
        exited.add(rank);
    }

    @Override
    public void warn(String message) {
        channel.sendToHead(new Warning(message));
    }

    @Override
    public void gone() {
        gone = true;
        if (usage != null) {
            node.loop().execute(usage::close);
        }
        whenGone.run();
    }

    void drain(Runnable done) {
        pmi.drain(done);
    }

    /** Tells the head that nothing is left of the ranks, and sends the rest of their output. */
    void close() {
        if (saves != null) {
            node.loop().execute(saves::lastLook);
        }
        pmi.close();
        if (accounting != null) {
            accounting.close();
        }
        channel.sendToHead(new RanksGone());
        output.finish();
    }
}
