package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.muster.core.Bytes;
import dev.muster.hook.Hook;
import dev.muster.hook.HookPrograms;
import dev.muster.hook.JobOutcome;
import dev.muster.services.Command;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What every hook must do. Set the parameters with which it has work to do on {@code machine().node()}, before each test. */
public abstract class HookContract extends EdgeContract {
    protected HookContract() {}

    protected abstract Hook component();

    /** The jobs' working folder. */
    protected abstract Path folder();

    /** Has the hook name its steps for a new job. */
    protected final TestHookedJob newJob() {
        return newJob(component());
    }

    private TestHookedJob newJob(Hook hook) {
        String id = HexFormat.of().formatHex(node().random(4).toArray());
        return new TestHookedJob(hook, node(), id, Bytes.utf8(folder().toString()), this::offLoop);
    }

    /** Runs a task that may block, as a step is run, and throws what it has thrown. */
    protected final void offLoop(Worker.Task task) {
        List<Exception> thrown = new ArrayList<>();
        complete(done -> Services.of(node()).newWorker().run(task, done, problem -> {
            thrown.add(problem);
            done.run();
        }));
        if (!thrown.isEmpty()) {
            throw thrown.getFirst() instanceof RuntimeException own
                    ? own
                    : new IllegalStateException(thrown.getFirst());
        }
    }

    @Test
    public void itTakesAJobToEveryKindOfEnd() {
        for (JobOutcome.Kind kind : JobOutcome.Kind.values()) {
            TestHookedJob job = newJob().runPrologs();
            assertThat(job.hasSteps()).as("whether it has any step").isTrue();
            assertThat(job.start(1).environment().text("MUSTER_RANK")).contains("1");
            job.runEpilogs(JobOutcome.of(kind, kind == JobOutcome.Kind.SUCCEEDED ? 0 : 125));
        }
    }

    @Test
    public void itsEpilogsCopeWithPrologsThatDidNothing() {
        assertThatCode(() -> newJob().runEpilogs(JobOutcome.of(JobOutcome.Kind.CANCELLED, 130)))
                .doesNotThrowAnyException();
    }

    @Test
    public void aRankCanStartAgainAfterAnotherJobHasComeAndGone() {
        Hook hook = component();
        TestHookedJob job = newJob(hook).runPrologs();
        TestHookedJob.Started first = job.start(0);
        TestHookedJob other = newJob(hook).runPrologs();
        assertThat(other.start(0).command()).endsWith("app", "argument");
        other.runEpilogs(JobOutcome.of(JobOutcome.Kind.SUCCEEDED, 0));
        TestHookedJob.Started again = job.start(0);
        assertThat(again.command()).isEqualTo(first.command());
        assertThat(again.environment().entries())
                .containsExactlyInAnyOrderElementsOf(first.environment().entries());
        job.runEpilogs(JobOutcome.of(JobOutcome.Kind.SUCCEEDED, 0));
    }

    @Test
    public void whatItLeavesForAKilledMusterRuns() {
        TestHookedJob job = newJob().runPrologs();
        for (Command command : job.commandsIfKilled()) {
            assertThatCode(() -> offLoop(() -> HookPrograms.run(node(), command, "Mend that command.")))
                    .doesNotThrowAnyException();
        }
        if (job.commandsIfKilled().isEmpty()) {
            job.runEpilogs(JobOutcome.LOST);
        }
    }
}
