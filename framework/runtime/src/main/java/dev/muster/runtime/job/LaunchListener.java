package dev.muster.runtime.job;

import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.pmi.OtherJobs;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.Timing;
import dev.muster.runtime.launch.LaunchMonitor;
import dev.muster.runtime.protocol.JobServiceMessages.Requester;
import dev.muster.runtime.protocol.JobServiceMessages.SpawnJob;
import dev.muster.runtime.protocol.LaunchMessages.RankLastLines;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.terminal.HeadTerminal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns what a job's launches and its recovery report into spawns, failures and changes of the job's state. */
final class LaunchListener implements LaunchMonitor.Listener, Recovery.Listener {
    private static final int BROKEN_PIPE = 141;

    private final HeadJob job;
    private final HeadResources head;
    private final JobOrder order;
    private final JobOwner owner;
    private final Supervisor supervisor;
    private final JobLoop loop;
    private final Stopwatch stopwatch;
    private final Set<String> topics = new HashSet<>();

    LaunchListener(
            HeadJob job,
            HeadResources head,
            JobOrder order,
            JobOwner owner,
            Supervisor supervisor,
            JobLoop loop,
            Stopwatch stopwatch) {
        this.job = job;
        this.head = head;
        this.order = order;
        this.owner = owner;
        this.supervisor = supervisor;
        this.loop = loop;
        this.stopwatch = stopwatch;
    }

    @Override
    public void started(Namespace namespace) {
        stopwatch.ended(Timing.Phase.SPAWNING);
        owner.started(namespace);
    }

    @Override
    public void connected() {
        stopwatch.ended(Timing.Phase.CONNECTING);
    }

    @Override
    public void spawn(LaunchSpec of, SpawnJob request, Requester requester) {
        if (!job.isRunning() || !supervisor.root().isRunning() || supervisor.isEndingStall()) {
            requester.fail("the job is ending");
            return;
        }
        OtherJobs.Parent parent = new OtherJobs.Parent(of.namespace(), request.rank(), request.note());
        SpawnedJob child = new SpawnedJob(
                supervisor, parent, of.fabricKey(), job.placement.allocation, order.terminal(), loop, requester);
        ProgramSpec program = of.processes().programs().get(of.namespace().programOf(request.rank()));
        child.start(
                () -> new SpawnBuilder(order.request(), program, request.programs()),
                spawned -> new HeadJob(head, order.spawning(spawned), child, supervisor, of.epoch()));
    }

    @Override
    public void failed(Failure failure) {
        if (!job.signals().explains(failure)
                && (job.note(failure, failure.ranks()) || supervisor.survivesFailures())
                && job.isRunning()) {
            supervisor.failed(List.of(job), failure);
        }
        job.review();
    }

    @Override
    public void failed(Refusal reason) {
        job.abortFor(List.of(OtherFailure.of(loop.explain(reason))));
    }

    /** Returns the head's side of the terminal that this rank of the job is to have. */
    HeadTerminal terminal(int rank, TerminalAccess access) {
        return new HeadTerminal(loop, rank, access, this::say, job::interrupt, job::isInterrupted);
    }

    void lastLines(String host, RankLastLines message) {
        job.failures().addLastLines(host, message);
    }

    @Override
    public void readerLeft() {
        job.failures().add(OtherFailure.withStatus(BROKEN_PIPE, ""), Ranges.NONE);
        job.abort();
    }

    @Override
    public void progressed() {
        job.review();
    }

    @Override
    public void review() {
        loop.post(job::review);
    }

    @Override
    public void say(String message) {
        order.terminal().say(message);
    }

    @Override
    public boolean isNewTopic(String topic) {
        return topics.add(topic);
    }

    @Override
    public void announce(String recovery) {
        say(supervisor.labelOf(job) + recovery);
    }

    @Override
    public String takeHeadline() {
        return supervisor.takeHeadline();
    }

    @Override
    public void relaunched() {
        job.on(JobState.Event.LAUNCHED);
    }
}
