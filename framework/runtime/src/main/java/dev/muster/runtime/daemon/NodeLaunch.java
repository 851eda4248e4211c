package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.mca.Selector;
import dev.muster.odls.Conditions;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSpec;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.MpiConventions;
import dev.muster.rmaps.CpuSlots;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.binding.Drawing;
import dev.muster.runtime.binding.OpenMpThreads;
import dev.muster.runtime.containers.CleanContainer;
import dev.muster.runtime.counters.CounterPoll;
import dev.muster.runtime.counters.NodeCounters;
import dev.muster.runtime.gpus.RankGpus;
import dev.muster.runtime.gpus.RankPlace;
import dev.muster.runtime.hooks.NodeHooks;
import dev.muster.runtime.hooks.StartingRank;
import dev.muster.runtime.preload.NodePreload;
import dev.muster.runtime.protocol.FanOut;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchMessages.AreRanksGone;
import dev.muster.runtime.protocol.LaunchMessages.EndRanks;
import dev.muster.runtime.protocol.LaunchMessages.ReportStatus;
import dev.muster.runtime.protocol.LaunchMessages.SignalGroups;
import dev.muster.runtime.protocol.LaunchMessages.SignalOutsideSteps;
import dev.muster.runtime.protocol.LaunchMessages.SignalRanks;
import dev.muster.runtime.protocol.LaunchMessages.TerminationExpected;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.snapshots.NodeSaves;
import dev.muster.runtime.stacks.StackRelay;
import dev.muster.runtime.stall.NodeActivity;
import dev.muster.runtime.stall.StallMessages.ReportActivity;
import dev.muster.sstore.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One daemon's share of a launch, which on the head may be no rank at all. It prepares the ranks, starts and ends them. */
final class NodeLaunch {
    private final Daemon daemon;
    private final LaunchSpec spec;
    private final JobLoop loop;
    private final JobNode node;
    private final Selector selector;
    private final LaunchChannel channel;
    private final LaunchCollectives collectives;
    private final RankMonitor ranks;
    private final @Nullable NodeHooks hooks;
    private Map<Integer, MemoryPolicy> memory = Map.of();
    private @Nullable NodePreload preload;
    private @Nullable NodeSaves saves;
    private @Nullable NodeActivity activity;
    private Runnable whenGone = () -> {};
    private boolean gone;

    /** {@code headStore} is the store that the head has opened already, if this is the head and the job takes snapshots. */
    NodeLaunch(Daemon daemon, LaunchSpec spec, @Nullable Store headStore) {
        this.daemon = daemon;
        this.spec = spec;
        loop = new JobLoop(daemon.node(), this::fail);
        node = new JobNode(daemon.node(), spec.settings(), loop);
        selector = daemon.selector().with(spec.settings(), node);
        channel = new LaunchChannel(daemon.router(), spec.id(), spec.daemons(), loop);
        collectives = new LaunchCollectives(node, selector, channel, daemon::treeOver);
        ranks = new RankMonitor(node, channel.typed(), spec, collectives, this::gone);
        hooks = daemon.hooksOf(spec);
        FanOut.obey(channel, EndRanks.class, order -> {
            ranks.end(order.patience(), order.grace());
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, SignalRanks.class, order -> {
            ranks.signal(order.signal());
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, SignalGroups.class, order -> {
            ranks.signalGroups(order.number());
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, SignalOutsideSteps.class, order -> {
            if (!SlurmVariables.isInStep(node)) {
                ranks.signalGroups(order.number());
            }
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, TerminationExpected.class, order -> {
            ranks.termination().expected(order.grace());
            return Bytes.EMPTY;
        });
        FanOut.obey(channel, AreRanksGone.class, _ -> gone ? Bytes.utf8("y") : Bytes.EMPTY);
        FanOut.obey(channel, ReportStatus.class, _ -> RecordCodec.encode(ranks.status()));
        if (spec.stallFiles().isPresent()) {
            watchForStalls(spec.stallFiles().get());
        }
        loop.post(() -> prepare(headStore));
        if (ranks.numbers().isEmpty() && spec.saving().isPresent()) {
            NodeSaves.ignore(channel.typed());
        }
    }

    private void watchForStalls(List<Bytes> files) {
        NodeActivity watched = new NodeActivity(node, files, ranks.numbers().size());
        activity = watched;
        ranks.useActivity(watched);
        FanOut.obey(channel, ReportActivity.class, question -> RecordCodec.encode(watched.answer(question)));
    }

    /** Saves are prepared and files preloaded side by side. */
    private void prepare(@Nullable Store headStore) {
        collectives.checkChoice();
        if (!gone && spec.preload().isPresent()) {
            preload = new NodePreload(node, selector, channel, spec, ranks::warn, this::refuse);
        }
        if (gone || ranks.numbers().isEmpty()) {
            return;
        }
        Countdown ready = new Countdown(activity == null ? 2 : 3, () -> loop.execute(this::startRanks));
        if (activity != null) {
            activity.prepare(ready, this::refuse);
        }
        if (preload == null) {
            ready.run();
        } else {
            preload.receive(ready);
        }
        if (spec.saving().isEmpty()) {
            ready.run();
        } else {
            saves = NodeSaves.open(node, selector, channel, spec, headStore);
            ranks.useSaves(saves);
            if (activity != null) {
                saves.onSaving(activity::sawLife);
            }
            saves.prepare(ranks.numbers(), ready, this::refuse);
        }
    }

    private void startRanks() {
        if (gone) {
            return;
        }

        int[] neighbours = spec.namespace().map().ranksOn(spec.nodeOf(channel.self()));
        RankEnvironment variables = new RankEnvironment(node, spec, neighbours.length, selector.catalog());
        RankGpus gpus = spec.binding().places().isEmpty()
                ? null
                : new RankGpus(
                        daemon.machine(),
                        spec.binding().policy().on(hostName()),
                        neighbours,
                        spec.binding().places());
        List<Ranges> cpus = bind(neighbours, gpus);
        if (!spec.binding().policy().memory().isEmpty()) {
            memory = BindingChecks.memory(spec.binding(), daemon.machine(), neighbours, cpus, ranks::warn);
        }
        List<RankSpec> specs = new ArrayList<>();
        Consumer<Integer> describe = rank -> {
            ProgramSpec program =
                    spec.processes().programs().get(spec.namespace().programOf(rank));
            int localRank = Arrays.binarySearch(neighbours, rank);
            specs.add(new RankSpec(
                    rank,
                    saves == null ? program.command() : saves.command(spec, rank),
                    gpus == null
                            ? variables.of(rank, localRank)
                            : gpus.describe(localRank, variables.of(rank, localRank)),
                    program.directory(),
                    program.directoryRequired(),
                    rank == spec.streams().terminalRank() ? RankSpec.Input.FORWARDED : spec.inputOf(rank),
                    cpus.get(localRank)));
        };
        Slices.forEach(loop, ranks.numbers().iterator(), () -> gone, describe, () -> runHooks(specs));
    }

    private void runHooks(List<RankSpec> specs) {
        if (activity != null) {
            for (RankSpec rank : specs) {
                activity.setVariable(rank.environment());
            }
        }
        if (preload != null) {
            specs.replaceAll(preload::settle);
        }
        if (hooks == null) {
            spawn(specs);
        } else {
            hooks.prepare(
                    spec,
                    specs,
                    hooked -> loop.execute(() -> {
                        hooked.forEach(rank -> ranks.hintIfNotRun(rank.rank(), rank.hintIfNotRun()));
                        spawn(hooked.stream().map(StartingRank::result).toList());
                    }));
        }
    }

    private void spawn(List<RankSpec> specs) {
        if (gone) {
            return;
        }
        if (saves != null) {
            saves.starting(specs);
        }
        if (activity != null) {
            activity.starting(specs);
        }
        for (RankSpec rank : specs) {
            if (!rank.cpus().isEmpty()
                    && rank.environment().bytes(OpenMpThreads.VARIABLE) != null
                    && BindingChecks.warnsOfThreads(rank, channel.typed())) {
                break;
            }
        }
        checkContainers(specs);
        ranks.openServices(selector, details(specs));
        for (RankSpec rank : specs) {
            ranks.addServiceVariables(rank.rank(), rank.environment());
        }
        Odls odls = (on, conditions, some, listener) ->
                selector.retry(() -> launch(on, conditions, some, listener), ranks::warn);
        LocalRanks processes = (hooks == null ? odls : hooks.around(spec, odls))
                .launch(node, spec.processes().conditions(), specs, ranks);
        ranks.follow(specs, processes, new UsageWatch(node, selector, processes, ranks::warn));
    }

    private void checkContainers(List<RankSpec> specs) {
        List<Bytes> checked = List.of();
        for (RankSpec rank : specs) {
            if (!rank.command().equals(checked)) {
                checked = rank.command();
                daemon.sharedContainer()
                        .enter(spec.id(), spec.processes().conditions().job(), rank);
                if (spec.namespace().size() > 1) {
                    CleanContainer.warning(checked, rank.environment()).ifPresent(ranks::warn);
                }
            }
        }
    }

    /** It selects anew each time, since a hook may launch several times and a wrapping odls serves only once. */
    private LocalRanks launch(Node on, Conditions conditions, List<RankSpec> specs, LocalRanks.Listener listener) {
        Odls chosen = WrappedSpawn.select(selector);
        Odls odls = memory.isEmpty() ? chosen : chosen.bindingMemory(memory);
        int wanted = node.get(Frameworks.PMI_DESCRIPTOR);
        int descriptor = odls.passesOnDescriptor(wanted) ? wanted : 3;
        for (RankSpec rank : specs) {
            if (rank.environment().bytes("PMI_FD") != null) {
                rank.environment().set("PMI_FD", descriptor);
            }
        }
        return ranks.givingTerminal(odls).launch(on, conditions, specs, listener);
    }

    private LaunchDetails details(List<RankSpec> specs) {
        LaunchDetails.Builder details = LaunchDetails.builder()
                .epoch(spec.epoch())
                .ranksOnNode(daemon.ranksAlive())
                .fabricKey(spec.fabricKey());
        List<ProgramSpec> programs = spec.processes().programs();
        for (int program = 0; program < programs.size(); program++) {
            details.program(
                    program,
                    programs.get(program).command(),
                    programs.get(program).directory());
        }
        for (RankSpec rank : specs) {
            int program = spec.namespace().programOf(rank.rank());
            // Preloading and hooks may have changed the folder. A wrapper that a hook has added is no part of the
            // command.
            details.program(program, programs.get(program).command(), rank.directory())
                    .cpus(rank.rank(), rank.cpus());
            if (MpiConventions.refusesYielding(rank.environment())) {
                details.yieldingRefused(true);
            }
        }
        return details.build();
    }

    /** The scheduler has sent the ranks SIGTERM. {@code alone} runs if the head does not end them. */
    void terminated(Runnable alone) {
        if (!gone) {
            ranks.termination().signalled(alone);
        }
    }

    int ranksAlive() {
        return ranks.alive();
    }

    private List<Ranges> bind(int[] own, @Nullable RankGpus gpus) {
        LaunchSpec.CpuBinding binding = spec.binding();
        Map<Integer, CpuSlots> pinned = new HashMap<>();
        binding.pinned().forEach((rank, cores) -> pinned.put(rank, CpuSlots.parse(cores)));
        Topology machine = daemon.machine();
        Ranges held = binding.heldCpus().getOrDefault(spec.nodeOf(channel.self()), Ranges.NONE);
        List<Ranges> cpus = !binding.places().isEmpty()
                ? Arrays.stream(own)
                        .mapToObj(binding.places()::get)
                        .map(RankPlace::cpus)
                        .toList()
                : binding.moves().bind(hostName(), binding.policy(), machine, own, pinned, held);
        for (int i = 0; i < own.length && binding.reported(); i++) {
            Ranges bound = cpus.get(i);
            ranks.warn("rank " + own[i]
                    + (bound.isEmpty()
                            ? " is not bound"
                            : " is bound to " + bound.named("CPU") + " " + Drawing.of(machine, bound))
                    + (gpus == null ? "" : gpus.report(i)));
        }
        if (gpus != null) {
            gpus.warning().ifPresent(ranks::warn);
        }
        return cpus;
    }

    /** The name by which the job knows this host. */
    private String hostName() {
        int position = spec.nodeOf(channel.self());
        return position < 0 ? node.hostName() : spec.namespace().nodes().get(position);
    }

    private void refuse(Refusal reason) {
        fail(loop.explain(reason));
    }

    private void fail(String why) {
        ranks.fail(OtherFailure.on(hostName(), why));
    }

    void unheard(String tag) {
        if (tag.equals(CounterPoll.TAG)) {
            FanOut.obey(channel, CounterPoll.ReportCounters.class, _ -> NodeCounters.answerOf(ranks.counters()));
        } else if (tag.equals(StackRelay.FIRST_TAG)) {
            // Whatever goes wrong in looking at the ranks must not fail their job.
            JobNode onlooker = new JobNode(daemon.node(), spec.settings(), new JobLoop(daemon.node(), ranks::warn));
            StackRelay _ = new StackRelay(onlooker, selector, channel, daemon::treeOver, ranks::pids);
        } else {
            loop.execute(() -> collectives.unheard(tag));
        }
    }

    /** Ends the ranks because the daemon ends, and calls back when they are gone. */
    void abandon(Runnable callback) {
        whenGone = callback;
        if (gone) {
            callback.run();
        } else {
            // Ranks that may be started elsewhere get no grace.
            ranks.end(
                    Duration.ZERO,
                    spec.survivesFailures()
                            ? Duration.ZERO
                            : spec.processes().conditions().grace());
        }
    }

    private void gone() {
        gone = true;
        daemon.sharedContainer().leave(spec.id());
        if (hooks != null) {
            hooks.ranksGone(spec.id());
        }
        // Either way it comes after the exits that are still to be judged.
        if (preload == null) {
            loop.post(this::finish);
        } else {
            preload.remove(this::finish);
        }
    }

    private void finish() {
        ranks.drain(() -> {
            ranks.close();
            whenGone.run();
        });
    }

    void removeFiles() {
        node.removeFiles();
    }
}
