package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.errmgr.Failure;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.oob.Lane;
import dev.muster.rmaps.Topology;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.placement.Drawing;
import dev.muster.runtime.preload.PreloadReceiver;
import dev.muster.runtime.snapshots.LocalSaves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A daemon's share of the job, which may be no rank at all. */
final class LocalJob implements LocalRanks.Listener {
    private final Daemon daemon;
    private final Node node;
    private final Selector selector;
    private final LaunchCollectives collectives;
    private final Channel channel;
    private final JobSpec spec;
    private final Map<Integer, LocalRank> ranks = new LinkedHashMap<>();
    private final PmiService pmi;
    private final OutputPump output;
    private final InputFeed input;
    private final ExitTally exits;
    private @Nullable LocalRanks processes;
    private @Nullable LocalSaves saves;
    private @Nullable PreloadReceiver preload;
    private @Nullable UsageWatch usageWatch;
    private Ranges lost;
    private String whyLost = "this rank was restarted alone";
    private Runnable whenGone = () -> {};
    private boolean gone;
    private int ranksStarted;
    private int preparations;

    LocalJob(Daemon daemon, Algorithms algorithms, JobSpec spec) {
        this.daemon = daemon;
        this.spec = spec;
        Bytes own = spec.scope().sharing().settings();
        Loop loop = daemon.node().loop();
        Containment containment = own.isEmpty() ? null : new Containment(loop, this::refuse);
        Settings settings = own.isEmpty() ? daemon.selector().settings() : Settings.read(new WireReader(own));
        node = spec.scope().isForgotten()
                ? new JobNode(daemon.node(), settings, containment == null ? loop : containment)
                : daemon.node();
        selector = own.isEmpty() ? daemon.selector() : daemon.selector().with(settings, node);
        channel = new Channel(daemon.router(), spec.scope().id(), spec.scope().daemons(), containment);
        int readers = 0;
        int position = spec.nodeOf(channel.self());
        for (int rank : position < 0 ? new int[0] : spec.namespace().map().ranksOn(position)) {
            if (spec.scope().ranks().contains(rank)) {
                ranks.put(rank, new LocalRank(rank));
                readers += spec.inputOf(rank) == RankSpec.Input.FORWARDED ? 1 : 0;
            }
        }
        boolean whole = spec.scope().ranks().size() == spec.namespace().size();
        lost = whole
                ? Ranges.NONE
                : Ranges.below(spec.namespace().size()).without(spec.scope().ranks());
        collectives = new LaunchCollectives(
                daemon,
                node,
                own.isEmpty() ? algorithms : new Algorithms(node, selector),
                channel,
                spec.scope().resilient());
        pmi = new PmiService(node, settings, channel, collectives, spec, ranks, this::fail);
        channel.listen(Tags.RANKS_LOST, (head, message) -> {
            Ranges more = Ranges.read(message);
            lost = lost.union(more);
            whyLost = message.text();
            pmi.lost(more, whyLost);
        });
        output = new OutputPump(
                node.loop(), channel, spec.outputWindow(), Duration.ofMillis(node.get(Frameworks.LINE_WAIT_MS)));
        input = new InputFeed(channel, readers);
        exits = new ExitTally(node.loop(), channel, ranks.size());
        FanOut.obey(channel, Tags.END, order -> {
            end(Duration.ofMillis(order.number()), Duration.ofMillis(order.number()));
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, Tags.SIGNAL, order -> {
            signal(order.choice(RankSignal.class));
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, Tags.SURVEY, _ -> status());
        boolean saving = !spec.scope().saved().isEmpty();
        if (!ranks.isEmpty()) {
            node.loop().post(saving ? this::prepareSaves : this::launch);
            if (spec.preloads()) {
                preload = new PreloadReceiver(node, channel, spec.preloadsPrograms(), this::refuse);
                preload.start(this::warn, this::launch);
            }
        } else if (saving) {
            LocalSaves.ignore(channel);
        }
    }

    private void prepareSaves() {
        if (gone) {
            return;
        }
        LaunchScope scope = spec.scope();
        try {
            saves = new LocalSaves(
                    node,
                    selector,
                    channel,
                    scope.saved(),
                    scope.epoch(),
                    daemon.savedOf(scope.id()).storeOf(scope.id()));
            saves.prepare(ranks.keySet(), this::launch, this::refuse);
        } catch (Refusal e) {
            refuse(e);
        }
    }

    private void refuse(Refusal reason) {
        fail(Failure.of(
                reason,
                ranks.isEmpty()
                        ? node.hostName()
                        : spec.namespace().hostOf(ranks.keySet().iterator().next())));
    }

    private void launch() {
        // Saves are prepared and files preloaded side by side, and each calls this.
        if (gone || (preload != null && ++preparations < 2)) {
            return;
        }
        try {
            selector.openAll(Frameworks.PMI, pmi::open, this::warn);
            if (!lost.isEmpty()) {
                pmi.lost(lost, whyLost);
            }
            int[] neighbours = spec.namespace().map().ranksOn(spec.nodeOf(channel.self()));
            RankVariables variables = new RankVariables(node, spec, neighbours.length);
            List<Ranges> cpus = bind(neighbours);
            List<RankSpec> specs = new ArrayList<>();
            for (int rank : ranks.keySet()) {
                ProgramSpec program = spec.programs().get(spec.namespace().programOf(rank));
                int localRank = Arrays.binarySearch(neighbours, rank);
                Environment environment = variables.of(rank, localRank);
                pmi.prepare(rank, environment);
                if (saves != null) {
                    saves.setVariables(rank, environment);
                }
                specs.add(new RankSpec(
                        rank,
                        program.command(),
                        environment,
                        program.directory(),
                        program.directoryRequired(),
                        spec.inputOf(rank),
                        cpus.get(localRank)));
            }
            if (preload != null) {
                specs.replaceAll(preload::settle);
            }
            processes = selector.retry(
                    () -> selector.one(Frameworks.ODLS).component().launch(node, spec.conditions(), specs, this),
                    this::warn);
            usageWatch = new UsageWatch(node, selector, requireNonNull(processes), this::warn);
        } catch (Refusal e) {
            refuse(e);
        }
    }

    /** The head has all that it wants of this launch. */
    void forget() {
        if (node instanceof JobNode own) {
            own.removeFiles();
        }
    }

    void unheard(String tag) {
        collectives.unheard(tag);
    }

    private List<Ranges> bind(int[] own) {
        Topology machine = node.facility(Topology.class);

        List<Ranges> cpus = spec.moves()
                .bind(
                        spec.namespace().nodes().get(spec.nodeOf(channel.self())),
                        spec.binding(),
                        machine,
                        own,
                        spec.pinned(),
                        spec.scope().sharing().heldCpus().getOrDefault(spec.nodeOf(channel.self()), Ranges.NONE));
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
    void abandon(boolean atOnce, Runnable callback) {
        whenGone = callback;
        if (gone) {
            callback.run();
        } else {
            end(Duration.ZERO, atOnce ? Duration.ZERO : spec.conditions().grace());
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
            statuses.add(
                    rank.status(usage.getOrDefault(rank.rank, new LocalRanks.Usage(0, 0, false)), history(rank.rank)));
        }
        WireWriter answer = new WireWriter();
        new NodeStatus(statuses, pmi.fences()).write(answer);
        return answer.toBytes();
    }

    private String history(int rank) {
        return usageWatch == null ? "" : usageWatch.describe(rank);
    }

    /** In the lane of the rank's output, so that it keeps its place beside that. */
    private void announce(String tag, int rank, int value) {
        if (spec.rankEvents()) {
            channel.send(
                    Router.HEAD,
                    tag,
                    Lane.BULK,
                    new WireWriter().number(rank).number(value).toBytes());
        }
    }

    private void fail(Failure failure) {
        if (saves != null) {
            saves.lastLook();
        }
        if (failure.kind() == Failure.Kind.RANK_ABORTED && processes != null) {
            // MPICH 5 returns from MPI_Abort. Killed at once, it would make its peers fail in ways of their own.
            processes.freeze(failure.ranks().toArray()[0]);
        } else if (spec.scope().survivable() && processes != null) {
            for (int rank : failure.ranks().toArray()) {
                processes.discard(rank);
            }
        }
        WireWriter message = new WireWriter();
        failure.write(message);
        channel.tellHead(Tags.FAILURE, message);
    }

    @Override
    public void started(int rank, int pid, RankStreams streams) {
        LocalRank local = requireNonNull(ranks.get(rank));
        local.pid = pid;
        if (saves != null) {
            saves.started(rank, pid);
        }
        local.on(RankState.Event.STARTED);
        announce(Tags.RANK_STARTED, rank, pid);
        if (++ranksStarted == ranks.size() && spec.reportsStart()) {
            channel.tellHead(Tags.RANKS_STARTED, new WireWriter().number(ranksStarted));
        }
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
            fail(spec.failure(Failure.Kind.RANK_NOT_STARTED, rank, status, "could not start: " + reason, ""));
        }
        if (spec.inputOf(rank) == RankSpec.Input.FORWARDED) {
            input.skip();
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
        if (saves != null) {
            saves.exited(local.rank, local.pid, well);
        }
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
                                    "pid " + local.pid + ", peak memory " + exit.peakMemory()
                                            + (history(local.rank).isEmpty() ? "" : "; " + history(local.rank))));
        }
        pmi.detach(local.rank);
        input.remove(local.rank);
        output.afterOutputOf(local.rank, () -> {
            announce(Tags.RANK_FINISHED, local.rank, exit.status());
            if (spec.scope().resilient()) {
                channel.send(
                        Router.HEAD,
                        Tags.OUTPUT_OF_RANK_ENDED,
                        Lane.BULK,
                        new WireWriter().number(local.rank).toBytes());
            }
        });
        exits.add(local);
    }

    @Override
    public void warn(String message) {
        channel.tellHead(Tags.WARNING, new WireWriter().text(message));
    }

    @Override
    public void gone() {
        gone = true;
        if (usageWatch != null) {
            usageWatch.close();
        }
        // Either way after the exits that are still to be judged.
        if (preload == null) {
            node.loop().post(this::finish);
        } else {
            preload.remove(this::finish);
        }
    }

    private void finish() {
        if (saves != null) {
            saves.lastLook();
        }
        pmi.close();
        channel.tellHead(Tags.RANKS_GONE, new WireWriter());
        output.finish();
        whenGone.run();
    }
}
