package dev.muster.server.job;

import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.runtime.snapshots.SavedJob;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A job on a real head, as {@link SaveBeforeEnd} sees it. */
record TimeLimitedJob(HeadJob run, SavedJob saved, String restartCommand, Consumer<String> terminal)
        implements SaveBeforeEnd.Job {
    /** Refuses the options that cannot work for the job. */
    static void check(TimeLimitOptions options, boolean takesSnapshots, boolean sharesAllocation) {
        if (!takesSnapshots) {
            throw new Refusal(
                    options.named() + " is given without --snapshot-dir",
                    "Name a folder for the snapshots with --snapshot-dir.");
        }
        if (options.requeue() && sharesAllocation) {
            throw new Refusal(
                    "--requeue would end the other jobs of the DVM or batch",
                    "Drop it, and have the script run 'scontrol requeue $SLURM_JOB_ID' after status 124.");
        }
    }

    /** Returns nothing if there is no scheduler to go by. */
    Optional<SaveBeforeEnd> watch(Loop loop, TimeLimitOptions options) {
        Optional<SaveBeforeEnd> watch = run.scheduler().map(job -> new SaveBeforeEnd(loop, job, options, this));
        watch.ifPresent(SaveBeforeEnd::start);
        if (watch.isEmpty() && options.wantsStop()) {
            say(options.named() + " has no effect, since no scheduler tells of a time limit here");
        }
        return watch;
    }

    @Override
    public void checkpoint(LongConsumer complete, BiConsumer<String, String> refused) {
        saved.checkpoint(complete, refused);
    }

    @Override
    public void onLateAnswer(LongConsumer complete) {
        saved.times().onAnswer(complete);
    }

    @Override
    public boolean ranksRun() {
        return saved.ranksRun();
    }

    @Override
    public Optional<Duration> longestSave() {
        return saved.times().longest();
    }

    @Override
    public boolean hasSaved() {
        return saved.times().anyComplete();
    }

    @Override
    public Duration grace() {
        return run.signals().grace();
    }

    @Override
    public boolean interrupt(int status, String why) {
        if (run.isInterrupted()) {
            return false;
        }
        run.interrupt(status, why);
        return true;
    }

    @Override
    public void say(String text) {
        terminal.accept(text);
    }
}
