package dev.muster.runtime.job;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.iof.OutputRequest;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.counters.CounterPoll;
import dev.muster.runtime.fleet.DaemonTable;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.launch.ExitReport;
import dev.muster.runtime.launch.GroupWatch;
import dev.muster.runtime.launch.InputForwarder;
import dev.muster.runtime.launch.JobEvents;
import dev.muster.runtime.launch.JobInput;
import dev.muster.runtime.launch.JobOutput;
import dev.muster.runtime.launch.LaunchMonitor;
import dev.muster.runtime.launch.Survey;
import dev.muster.runtime.placement.Plan;
import dev.muster.runtime.protocol.JobServiceMessages.LossNotice;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchMessages.RankLastLines;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.SavePlan;
import dev.muster.runtime.scheduling.SlotAllocator;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.runtime.terminal.HeadTerminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts the launches of one job, and holds those that are not over yet, with the streams that they share. */
final class ActiveLaunches {
    private final HeadResources head;
    private final JobOrder order;
    private final JobNode node;
    private final JobOwner owner;
    private final Supervisor supervisor;
    private final SlotAllocator.Allocation allocation;
    private final LaunchBuilder builder;
    private final LaunchListener listener;
    private final List<LaunchMonitor> live = new ArrayList<>();
    private final @Nullable TerminalAccess access;
    private final @Nullable HeadTerminal terminal;
    private @Nullable JobInput input;
    private @Nullable JobOutput output;
    private @Nullable Plan plan;
    private String restartCause = "";

    ActiveLaunches(
            HeadResources head,
            JobOrder order,
            JobNode node,
            JobOwner owner,
            Supervisor supervisor,
            SlotAllocator.Allocation allocation,
            LaunchListener listener) {
        this.head = head;
        this.order = order;
        this.node = node;
        this.owner = owner;
        this.supervisor = supervisor;
        this.allocation = allocation;
        this.listener = listener;
        builder = new LaunchBuilder(
                node, order.selector().settings(), order.request(), head.fleet().table(), owner);
        int rank = order.request().terminalRank();
        access = rank == LaunchSpec.NO_RANK ? null : order.terminal().access();
        terminal = access == null ? null : listener.terminal(rank, access);
    }

    /** Starts some or all of the plan's ranks, whose hosts have daemons, or refuses. */
    void start(Plan placed, Ranges ranks, int epoch, Optional<SavePlan> saving) {
        int id = head.daemon().nextLaunch();
        Namespace namespace = builder.namespace(id, placed);
        requireInputFor(ranks);
        if (output == null) {
            output = new JobOutput(
                    node,
                    order.selector(),
                    outputRequest(namespace, epoch),
                    listener,
                    order.request().reportExits()
                            ? List.of(new ExitReport(owner.number(), order.terminal()::say))
                            : List.of());
            if (supervisor.stalls != null) {
                output.onWritten(supervisor.stalls::sawLife);
            }
            if (access != null) {
                output.showOn(access, order.request().terminalRank());
            }
        } else if (order.request().placement().nodes().isPresent()
                || order.request().layout().tellsEpochsApart()) {
            output.restarted(outputRequest(namespace, epoch), ranks);
        }
        if (plan != null && placed.map().size() > plan.map().size()) {
            supervisor.sized(supervisor.root(), placed.map().size());
        }
        plan = placed;
        allocation.move(placed);
        head.fleet().wire();

        Ranges readers = builder.daemonsOf(placed, builder.readersAmong(ranks));
        boolean inherited = order.request().inputInheritable()
                && order.request().inputRank() >= 0
                && !readers.isEmpty()
                && lendInput(readers.get(0));
        LaunchSpec spec = builder.spec(
                new LaunchBuilder.Scope(
                        id, epoch, ranks, saving, supervisor.survivesFailures(), supervisor.hooks.channel()),
                placed,
                namespace,
                allocation.neighbours(),
                output,
                inherited,
                access);
        LaunchChannel channel = new LaunchChannel(head.daemon().router(), id, spec.daemons(), node.loop());
        order.snapshots().follow(channel, spec).ifPresent(store -> head.daemon().shareStore(id, store));
        head.services().add(spec, channel.typed());
        channel.typed()
                .listen(
                        RankLastLines.class,
                        (_, message) -> listener.lastLines(namespace.hostOf(message.rank()), message));
        JobHistory history = order.history();
        if (history != null) {
            history.launched(owner.number(), spec, channel.typed(), restartCause);
        }
        int terminalRank = order.request().terminalRank();
        if (terminal != null && ranks.contains(terminalRank)) {
            terminal.follow(channel.typed(), spec.daemonOf(terminalRank), namespace.hostOf(terminalRank));
        }
        InputForwarder forwarder = new InputForwarder(
                node.loop(), channel.typed(), input(), inherited ? Ranges.NONE : readers, listener::failed);
        LaunchMonitor launch = new LaunchMonitor(node, channel, head.fleet(), spec, forwarder, output, listener);
        live.add(launch);
        supervisor.sawLife();
        head.services()
                .watch(
                        namespace.name(),
                        new GroupWatch(
                                node.loop(), node.get(Frameworks.FENCE_WARNING), launch::hasExited, listener::say));
        supervisor.hooks.launched(spec);
    }

    /** The launches that follow make good this failure. */
    void restartingAfter(String cause) {
        restartCause = cause;
    }

    /** Returns whether the one reader, which runs under the daemon, inherits the input. */
    private boolean lendInput(int daemon) {
        DaemonTable table = head.fleet().table();
        String problem = table.whyNoInput(daemon);
        if (!problem.isEmpty() && input().mayBeLent()) {
            listener.say(table.hostOf(daemon)
                    + ": standard input is forwarded and read ahead, since the daemon could not get it from the head: "
                    + problem + "\nIn a 'while read' loop, or if the job needs no input, add --stdin none.");
        }
        return table.hasHeadsInput(daemon) && input().lendToRank();
    }

    private JobInput input() {
        if (input == null) {
            input = new JobInput(
                    order.input(), supervisor.restartsRanks(), node.get(Frameworks.INPUT_LIMIT), head.inputBudget());
        }
        return input;
    }

    /** Refuses if one of the ranks reads standard input, and could not get all of it. */
    void requireInputFor(Ranges ranks) {
        if (!builder.readersAmong(ranks).isEmpty()) {
            input().requireWhole();
        }
    }

    private OutputRequest outputRequest(Namespace namespace, int epoch) {
        JobRequest request = order.request();
        return new OutputRequest(
                request.conditions().job(),
                owner.number(),
                namespace,
                request.tagged(),
                request.timestamped(),
                request.filePrefix(),
                supervisor.root().isResumed(),
                request.layout(),
                epoch);
    }

    /** It is null until the first launch. */
    @Nullable
    JobOutput output() {
        return output;
    }

    /** Tells the sinks of an event, if they are open. */
    void report(Consumer<JobEvents> event) {
        if (output != null) {
            event.accept(output.events());
        }
    }

    /** Where each rank was last started. */
    Plan plan() {
        return requireNonNull(plan);
    }

    /** Drops the launches whose ranks are gone and whose output has come. */
    void review() {
        head.services().review();
        for (LaunchMonitor launch : List.copyOf(live)) {
            if (launch.areRanksGone()) {
                head.services().remove(launch.spec().namespace().name());
            }
            if (launch.isOver()) {
                live.remove(launch);
                // Its daemons can no longer be asked what its ranks did last.
                supervisor.sawLife();
                launch.forget(order.snapshots());
            }
        }
    }

    /** Frees what the head holds for a job that is over. Launches are left only after an internal error. */
    void close() {
        if (terminal != null) {
            terminal.release();
        }
        if (input != null) {
            input.stopKeeping();
        }
        for (LaunchMonitor launch : live) {
            head.services().remove(launch.spec().namespace().name());
            launch.forget(JobSnapshots.NONE);
        }
    }

    List<LaunchMonitor> live() {
        return List.copyOf(live);
    }

    boolean hasUnwrittenOutput() {
        return output != null && output.hasUnwritten();
    }

    boolean isEmpty() {
        return live.isEmpty();
    }

    boolean anyRankRuns() {
        for (LaunchMonitor launch : live) {
            if (launch.anyRankRuns()) {
                return true;
            }
        }
        return false;
    }

    boolean areRanksGone() {
        for (LaunchMonitor launch : live) {
            if (!launch.areRanksGone()) {
                return false;
            }
        }
        return true;
    }

    boolean awaitsOutputOf(Ranges ranks) {
        return live.stream().anyMatch(launch -> Arrays.stream(ranks.toArray()).anyMatch(launch::awaitsOutputOf));
    }

    Ranges running() {
        Ranges running = Ranges.NONE;
        for (LaunchMonitor launch : live) {
            running = running.union(launch.running());
        }
        return running;
    }

    /** Returns the ranks that the loss of the daemons has cost. */
    Ranges lost(List<Integer> daemons) {
        if (terminal != null) {
            daemons.forEach(terminal::lost);
        }
        Ranges ranks = Ranges.NONE;
        for (LaunchMonitor launch : List.copyOf(live)) {
            for (int daemon : daemons) {
                ranks = ranks.union(launch.lost(daemon));
            }
        }
        return ranks;
    }

    /** Frees the slots of ranks that are given up, so that the survivors can spawn others. Those of a lost host are no use. */
    void vacate(Ranges ranks) {
        Plan placed = plan();
        allocation.vacate(Ranges.of(Arrays.stream(ranks.toArray())
                .filter(rank -> head.fleet()
                        .table()
                        .isUp(placed.hosts().get(placed.map().nodeOf(rank))))
                .toArray()));
    }

    void tellLost(Ranges ranks, String why) {
        for (LaunchMonitor launch : live) {
            launch.tellLost(ranks, why);
            head.services().lost(launch.spec().namespace().name(), ranks);
        }
    }

    /** Has the survivors told of the ranks that a failure has cost, in the jobs that want it. */
    void notifyLoss(Failure failure, Ranges ranks) {
        Optional<String> host =
                failure.kind() == Failure.Kind.DAEMON_LOST ? Optional.of(failure.host()) : Optional.empty();
        for (LaunchMonitor launch : live) {
            LaunchSpec spec = launch.spec();
            Ranges own = ranks.without(ranks.without(spec.ranks()));
            if (!own.isEmpty()) {
                head.services().notifyLoss(spec, new LossNotice(spec.namespace().name(), own, failure.status(), host));
            }
        }
    }

    void end(Duration grace, boolean forRestart) {
        live.forEach(launch -> launch.end(grace, forRestart));
    }

    void signal(Record command, Runnable delivered) {
        Countdown all = new Countdown(live.size() + 1, delivered);
        live.forEach(launch -> launch.signal(command, all));
        all.run();
    }

    List<CounterPoll> counterPolls() {
        return live.stream().map(launch -> launch.counterPoll(owner.number())).toList();
    }

    /** Gives one survey for each launch, the oldest first. */
    void survey(Consumer<List<Survey>> asker) {
        Map<Integer, Survey> surveys = new TreeMap<>();
        Countdown all = new Countdown(live.size() + 1, () -> asker.accept(List.copyOf(surveys.values())));
        for (LaunchMonitor launch : live) {
            launch.survey(survey -> {
                surveys.put(launch.spec().id(), survey);
                all.run();
            });
        }
        all.run();
    }
}
