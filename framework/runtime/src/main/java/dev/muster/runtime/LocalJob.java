package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.oob.Lane;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Binder;
import dev.muster.runtime.placement.Drawing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A daemon's share of the job, which may be no rank at all. */
final class LocalJob implements LocalRanks.Listener {
    private final Node node;
    private final Router router;
    private final JobSpec spec;
    private final Map<Integer, LocalRank> ranks = new LinkedHashMap<>();
    private final PmiService pmi;
    private final OutputPump output;
    private final InputFeed input;
    private final ExitTally exits;
    private @Nullable LocalRanks processes;
    private Runnable whenGone = () -> {};
    private boolean gone;

    LocalJob(Daemon daemon, Algorithms algorithms, JobSpec spec) {
        this.node = daemon.node();
        this.router = daemon.router();
        this.spec = spec;
        int readers = 0;
        int position = spec.nodeOf(router.self());
        for (int rank : position < 0 ? new int[0] : spec.namespace().map().ranksOn(position)) {
            ranks.put(rank, new LocalRank(rank));
            readers += spec.inputOf(rank) == RankSpec.Input.FORWARDED ? 1 : 0;
        }
        pmi = new PmiService(daemon, algorithms, spec, ranks, this::fail);
        output = new OutputPump(node.loop(), router, spec.outputWindow());
        input = new InputFeed(router, readers);
        exits = new ExitTally(node.loop(), router, ranks.size());
        FanOut.obey(router, Tags.END, order -> {
            end(Duration.ofMillis(order.number()), Duration.ofMillis(order.number()));
            return Bytes.EMPTY;
        });
        FanOut.obey(router, Tags.SIGNAL, order -> {
            signal(order.choice(RankSignal.class));
            return Bytes.EMPTY;
        });
        FanOut.obey(router, Tags.SURVEY, _ -> status());
        if (!ranks.isEmpty()) {
            node.loop().post(() -> launch(daemon.selector()));
        }
    }

    private void launch(Selector selector) {
        if (gone) {
            return;
        }
        try {
            selector.openAll(Frameworks.PMI, pmi::open, this::warn);
            RankVariables variables = new RankVariables(node, spec, ranks.size());
            List<Ranges> cpus = bind();
            List<RankSpec> specs = new ArrayList<>();
            for (int rank : ranks.keySet()) {
                ProgramSpec program = spec.programs().get(spec.namespace().programOf(rank));
                Environment environment = variables.of(rank, specs.size());
                pmi.prepare(rank, environment);
                specs.add(new RankSpec(
                        rank,
                        program.command(),
                        environment,
                        program.directory(),
                        program.directoryRequired(),
                        spec.inputOf(rank),
                        cpus.get(specs.size())));
            }
            processes = selector.retry(
                    () -> selector.one(Frameworks.ODLS).component().launch(node, spec.conditions(), specs, this),
                    this::warn);
        } catch (Refusal e) {
            fail(Failure.of(e, spec.namespace().hostOf(ranks.keySet().iterator().next())));
        }
    }

    private List<Ranges> bind() {
        Topology machine = node.facility(Topology.class);
        int[] own = Ranges.of(ranks.keySet()).toArray();
        List<Ranges> cpus = Binder.bind(spec.binding(), machine, own, spec.pinned());
        for (int i = 0; i < own.length && spec.reportBindings(); i++) {
            Ranges bound = cpus.get(i);
            warn("rank " + own[i]
                    + (bound.isEmpty()
                            ? " is not bound"
                            : " is bound to " + bound.named("CPU") + " " + Drawing.of(machine, bound)));
        }
        return cpus;
    }

    /** Ends the ranks, and calls back when they are gone. */
    void abandon(Runnable callback) {
        whenGone = callback;
        if (gone) {
            callback.run();
        } else {
            end(Duration.ZERO, spec.conditions().grace());
        }
    }

    private void end(Duration patience, Duration grace) {
        for (LocalRank rank : ranks.values()) {
            rank.on(RankState.Event.TOLD_TO_END);
        }
        if (processes != null) {
            processes.end(patience, grace);
        } else if (!gone) {
            gone();
        }
    }

    private void signal(RankSignal signal) {
        if (processes != null) {
            processes.signal(signal);
        }
    }

    private Bytes status() {
        Map<Integer, LocalRanks.Usage> usage = processes == null ? Map.of() : processes.usage();
        List<NodeStatus.Rank> statuses = new ArrayList<>();
        for (LocalRank rank : ranks.values()) {
            statuses.add(rank.status(usage.getOrDefault(rank.rank, new LocalRanks.Usage(0, 0, false))));
        }
        WireWriter answer = new WireWriter();
        new NodeStatus(statuses, pmi.fences()).write(answer);
        return answer.toBytes();
    }

    /** In the lane of the rank's output, so that it keeps its place beside that. */
    private void announce(String tag, int rank, int value) {
        if (spec.rankEvents()) {
            router.send(
                    Router.HEAD,
                    tag,
                    Lane.BULK,
                    new WireWriter().number(rank).number(value).toBytes());
        }
    }

    private void fail(Failure failure) {
        if (failure.kind() == Failure.Kind.RANK_ABORTED && processes != null) {
            // MPICH 5 returns from MPI_Abort. Killed at once, it would make its peers fail in ways of their own.
            processes.freeze(failure.ranks().toArray()[0]);
        }
        WireWriter message = new WireWriter();
        failure.write(message);
        router.tellHead(Tags.FAILURE, message);
    }

    @Override
    public void started(int rank, int pid, RankStreams streams) {
        LocalRank local = requireNonNull(ranks.get(rank));
        local.pid = pid;
        local.on(RankState.Event.STARTED);
        announce(Tags.RANK_STARTED, rank, pid);
        pmi.attach(rank, streams.pmi());
        output.add(rank, streams);
        if (streams.input() != null) {
            input.add(rank, streams.input());
        }
    }

    @Override
    public void notStarted(int rank, int status, String reason) {
        LocalRank local = requireNonNull(ranks.get(rank));
        if (local.on(RankState.Event.NOT_STARTED) == RankState.FAILED) {
            fail(spec.failure(Failure.Kind.RANK_FAILED, rank, status, "could not start: " + reason, ""));
        }
        exits.add(local);
    }

    @Override
    public void exited(int rank, Exit exit) {
        // Later in this turn of the loop, after any last word on its PMI socket.
        node.loop().post(() -> judge(requireNonNull(ranks.get(rank)), exit));
    }

    private void judge(LocalRank local, Exit exit) {
        boolean vanished =
                exit.status() == 0 && local.initialized && spec.namespace().size() > 1;
        boolean well = exit.status() == 0 && !vanished;
        if (local.on(well ? RankState.Event.EXITED_WELL : RankState.Event.EXITED_BADLY) == RankState.FAILED) {
            fail(
                    vanished
                            ? spec.failure(
                                    Failure.Kind.RANK_DESERTED,
                                    local.rank,
                                    Refusal.EXIT_STATUS,
                                    local.unfinished,
                                    "pid " + local.pid)
                            : spec.failure(
                                    Failure.Kind.RANK_FAILED,
                                    local.rank,
                                    exit.status(),
                                    exit.how(),
                                    "pid " + local.pid + ", peak memory " + exit.peakMemory()));
        }
        pmi.detach(local.rank);
        input.remove(local.rank);
        output.afterOutputOf(local.rank, () -> announce(Tags.RANK_FINISHED, local.rank, exit.status()));
        exits.add(local);
    }

    @Override
    public void warn(String message) {
        router.tellHead(Tags.WARNING, new WireWriter().text(message));
    }

    @Override
    public void gone() {
        gone = true;
        // After the exits that are still to be judged.
        node.loop().post(() -> {
            pmi.close();
            router.tellHead(Tags.RANKS_GONE, new WireWriter());
            output.finish();
            whenGone.run();
        });
    }
}
