package dev.muster.sim.jobs;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.iof.Output;
import dev.muster.iof.OutputLayout;
import dev.muster.iof.Sink;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.Conditions;
import dev.muster.odls.RankSignal;
import dev.muster.rmaps.Policy;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.counters.JobCounters;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.job.StackReporter;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.protocol.VariableRules;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.runtime.stacks.JobStacks;
import dev.muster.sim.checkers.EndChecker;
import dev.muster.sim.checkers.RankChecker;
import dev.muster.sim.checkers.StackChecker;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.SimPipe;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.scenario.JobScript;
import dev.muster.sim.scenario.Scenario;
import dev.muster.sim.scenario.StreamContent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One job as its user has it: it is submitted, given input, signalled, and heard until it ends. */
public final class SimJob implements UserTerminal, UserInput {
    private static final int MANY_RESTARTS = 20;

    final SimJobs jobs;
    final EndChecker checker;
    final JobScript script;

    private final SimNode head;
    private final HeadJob submitted;
    boolean gaveUp;
    private long inputPosition;
    private OptionalInt status = OptionalInt.empty();
    private String lastMessage = "";

    /** Submits the job, or refuses. */
    public SimJob(SimJobs jobs, JobScript script, Head to, Settings settings, Runnable finished) {
        this.jobs = jobs;
        this.script = script;
        head = jobs.cluster.processes.getFirst();
        checker = new EndChecker(jobs.cluster, jobs.scenario, script, settings.get(Frameworks.INPUT_LIMIT));
        RankChecker ranks = checker.groups.getFirst();
        Selector selector = new Selector(jobs.cluster.catalog, settings, head);
        // Asking many daemons so often, through a long fault, would take most of a run's time.
        Duration interval =
                Duration.ofMillis(script.saves() && script.ranks() <= 12 ? 100L * jobs.cluster.random.nextInt(2) : 0);
        JobSnapshots snapshots = script.saves()
                ? new SavedJob(
                        head,
                        selector,
                        new SimSnapshotFolder(this, head),
                        Map.of(),
                        interval,
                        Optional.empty(),
                        _ -> {})
                : JobSnapshots.NONE;
        submitted = to.submit(new JobOrder(
                head,
                selector,
                request(RankGroup.register(this, script, ranks)),
                snapshots,
                this,
                this,
                _ -> {},
                exitStatus -> {
                    status = OptionalInt.of(exitStatus);
                    jobs.queue.finished(ranks);
                    checker.ended(exitStatus, lastMessage, gaveUp);
                    finished.run();
                },
                null));
        if (!script.saves()) {
            joinQueue();
        }
        jobs.all.add(this);
    }

    /** A job takes its place in the queue when it is submitted, or when its snapshot folder is ready. */
    void joinQueue() {
        jobs.queue.submitted(checker.groups.getFirst(), script.ranks());
    }

    public static PlacementRequest placement(OptionalInt ranks, @Nullable String hosts, boolean byNode) {
        return new PlacementRequest(
                List.of(new PlacementRequest.Part(ranks, hosts, null)),
                new Policy(byNode ? List.of("node") : List.of()),
                PlacementRequest.Numbering.AS_MAPPED,
                Optional.empty(),
                false,
                Binding.DEFAULT);
    }

    private JobRequest request(List<Bytes> command) {
        Scenario scenario = jobs.scenario;
        return new JobRequest(
                placement(
                        OptionalInt.of(script.ranks()),
                        scenario.isDvm() ? null : scenario.hostList(1, scenario.hosts()),
                        script.mapByNode()),
                List.of(new ProgramSpec(command, new Environment(), Bytes.utf8("/"), false, VariableRules.usual())),
                new Environment(),
                new Conditions(
                        Integer.toString(jobs.all.size()),
                        0,
                        Map.of(),
                        OptionalInt.empty(),
                        true,
                        Duration.ofSeconds(2)),
                script.input().rank(),
                Ranges.NONE,
                false,
                LaunchSpec.NO_RANK,
                false,
                false,
                Optional.empty(),
                OutputLayout.PLAIN,
                List.of(),
                false,
                Duration.ZERO,
                jobs.stallLimit,
                false,
                script.restarts() ? OptionalInt.of(MANY_RESTARTS) : OptionalInt.empty(),
                null,
                null,
                null,
                (_, _, _) -> {
                    throw new IllegalStateException("a simulated rank gives no info keys");
                },
                TimeLimitOptions.DEFAULT);
    }

    /** Empty until it has ended. */
    public OptionalInt status() {
        return status;
    }

    /** Asks what {@code muster top} asks. */
    public void counters(Consumer<JobCounters> asker) {
        submitted.counters(asker);
    }

    public String lastMessage() {
        return lastMessage;
    }

    /** Does what Ctrl-Z does, and continues the job after that long. The simulated ranks take no notice. */
    public void suspendFor(long ns) {
        checker.signalSent(RankSignal.STOP);
        checker.signalSent(RankSignal.CONT);
        submitted
                .signals()
                .stop(() -> head.afterNs(ns, () -> submitted.signals().send(RankSignal.CONT)));
    }

    /** Does what a user does to a running job: asks how it stands and where its ranks are, or sends a signal. */
    public void interfere() {
        SplittableRandom random = jobs.cluster.random;
        if (status.isPresent()) {
            return;
        }
        if (random.nextInt(3) == 0) {
            submitted.status(_ -> {});
            takeStacks(_ -> {});
        } else {
            RankSignal signal = random.nextBoolean() ? RankSignal.USR1 : RankSignal.USR2;
            checker.signalSent(signal);
            submitted.signals().send(signal);
        }
    }

    /** Takes the ranks' stacks, and checks them. */
    public void takeStacks(Consumer<List<JobStacks>> asker) {
        StackReporter stacks = submitted.stacks();
        Runnable _ = stacks.take(stacks.usualRequest(), taken -> {
            for (JobStacks job : taken) {
                StackChecker.check(job, rank -> SimStacks.functionOf(rank, jobs.stackGroups), jobs.cluster.isHarmed());
            }
            asker.accept(taken);
        });
    }

    @Override
    public void write(Output.Channel channel, Bytes data, Sink.Listener listener, Runnable done) {
        head.post(done);
    }

    @Override
    public boolean hasJoinedStreams() {
        return false;
    }

    @Override
    public void say(String message) {
        lastMessage = message;
    }

    @Override
    public void sayPastStuckOutput(String message) {
        say(message);
    }

    @Override
    public void whenWritten(Runnable callback) {
        head.post(callback);
    }

    @Override
    public void showProgress(String line) {}

    @Override
    public void read(Consumer<Bytes> taker, Consumer<String> failed) {
        readAt(
                inputPosition,
                data -> {
                    inputPosition += data.length();
                    taker.accept(data);
                },
                failed);
    }

    @Override
    public boolean isFile() {
        return script.input().isFile();
    }

    @Override
    public void readAt(long offset, Consumer<Bytes> taker, Consumer<String> failed) {
        int length = (int) Math.min(script.input().bytes() - offset, offset == 0 ? 3000 : SimPipe.CAPACITY);
        head.within(isFile() ? 1 : Timeline.MS, () -> {
            checker.input.givenOut(offset + length);
            taker.accept(StreamContent.at(offset, length));
        });
    }
}
