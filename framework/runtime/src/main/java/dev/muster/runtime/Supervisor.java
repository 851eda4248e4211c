package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import dev.muster.mca.Selector;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Notes what goes wrong in a job, asks the errmgr what follows, and carries that out. */
final class Supervisor implements JobControl {
    /** The life cycle that it steers. */
    interface Job {
        JobState state();

        void on(JobState.Event event);

        void review();

        Recovery recovery();
    }

    final Failures failures;

    private final Loop loop;
    private final Job job;
    private final Launches launches;
    private final UserTerminal terminal;
    private final OptionalInt maxRestarts;
    private final boolean survivable;
    private Consumer<Failure> errmgr;

    /** Until {@link #chooseErrmgr}, any failure ends the job. */
    Supervisor(
            Loop loop, Job job, Launches launches, UserTerminal terminal, OptionalInt maxRestarts, boolean survivable) {
        this.loop = loop;
        this.job = job;
        this.launches = launches;
        this.terminal = terminal;
        this.maxRestarts = maxRestarts;
        this.survivable = survivable;
        failures = new Failures(loop::nowNs);
        errmgr = _ -> loop.post(this::abort);
    }

    /** It may refuse. */
    void chooseErrmgr(JobContext context) {
        Selector selector = context.selector();
        errmgr =
                selector.retry(() -> selector.one(Frameworks.ERRMGR).component().open(context.node(), this));
    }

    /** Notes the failure, and lets the errmgr answer it. */
    void failed(Failure failure, Ranges cost) {
        if ((note(failure, cost) || survivable) && job.state() == JobState.RUNNING) {
            errmgr.accept(failure);
        }
    }

    /** Notes a failure that the errmgr has no say in. */
    void note(Failure failure) {
        note(failure, Ranges.NONE);
    }

    /** Returns whether the failure is news. */
    private boolean note(Failure failure, Ranges cost) {
        boolean fresh = failures.add(failure, cost);
        JobOutput output = launches.output();
        if (fresh && output != null) {
            output.events().failed(failure);
        }
        return fresh;
    }

    /** Whether ranks that have failed may yet be started again. */
    boolean isUndecided() {
        return survivable && failures.anyUndecided();
    }

    @Override
    public void abort() {
        job.on(JobState.Event.ABORTED);
    }

    @Override
    public OptionalInt maxRestarts() {
        return maxRestarts;
    }

    @Override
    public Ranges ranksOf(Failure failure) {
        return failures.costOf(failure);
    }

    @Override
    public void giveUp(Ranges ranks) {
        if (mayGoOn()) {
            String why = failures.headline(ranks);
            failures.giveUp(ranks);
            if (launches.anyRankRuns()) {
                terminal.say(why + "; the job goes on without " + ranks.named("rank"));
                launches.tellLost(ranks, why);
            }
            loop.post(job::review);
        }
    }

    @Override
    public void restart(Ranges ranks, boolean elsewhere) {
        if (mayGoOn()) {
            job.recovery().restart(ranks, elsewhere);
        }
    }

    @Override
    public void restartAll() {
        if (mayGoOn()) {
            job.on(JobState.Event.RESTART_WANTED);
        }
    }

    private boolean mayGoOn() {
        if (!survivable) {
            throw new IllegalStateException("an errmgr that lets a job go on must say so in survivesFailures()");
        }
        return job.state() == JobState.RUNNING;
    }
}
