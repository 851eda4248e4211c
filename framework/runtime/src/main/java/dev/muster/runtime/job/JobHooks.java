package dev.muster.runtime.job;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.hook.JobOutcome;
import dev.muster.mca.Selector;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.hooks.HeadHooks;
import dev.muster.runtime.hooks.SelectedHook;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Stands between a job and its hooks, so that a job which has none loads none of their code. */
final class JobHooks {
    private final Supervisor supervisor;
    private final UserTerminal terminal;
    private @Nullable HeadHooks hooks;
    /** The status with which the submitted job was first ended from outside. */
    private OptionalInt interruption = OptionalInt.empty();

    JobHooks(Supervisor supervisor, UserTerminal terminal) {
        this.supervisor = supervisor;
        this.terminal = terminal;
    }

    /** Chooses the hooks, or refuses. */
    void open(HeadResources head, JobNode node, Selector selector) {
        List<SelectedHook> selected = selector.isAskedFor(Frameworks.HOOK) ? SelectedHook.allOf(selector) : List.of();
        if (!selected.isEmpty()) {
            LaunchChannel channel =
                    new LaunchChannel(head.daemon().router(), head.daemon().nextLaunch(), Ranges.NONE, node.loop());
            hooks = new HeadHooks(
                    node, selector, selected, channel, head.fleet().table()::isLost, new HookEvents(supervisor.root()));
        }
    }

    int channel() {
        return hooks == null ? LaunchSpec.NO_HOOKS : hooks.channel();
    }

    void launched(LaunchSpec launch) {
        if (hooks != null) {
            hooks.launched(launch);
        }
    }

    void lost(List<Integer> daemons) {
        if (hooks != null) {
            hooks.lost(daemons);
        }
    }

    /** Returns words that follow "waiting for", or none. */
    String awaited() {
        return hooks == null ? "" : hooks.awaited();
    }

    /** Whether the job has nothing left to do but wait for epilogs. */
    boolean holdUp(HeadJob job) {
        return isSubmitted(job) && job.state() == JobState.CLOSING && !awaited().isEmpty();
    }

    /** The job is to end for a reason from outside, which does not cut its epilogs short. */
    void interrupted(HeadJob job, int status) {
        if (holdUp(job)) {
            terminal.say("waiting for " + awaited());
        }
        if (isSubmitted(job) && interruption.isEmpty()) {
            interruption = OptionalInt.of(status);
        }
    }

    /** Runs the epilogs, and calls back. A spawned job leaves them to the submitted one, which ends last. */
    void runEpilogs(HeadJob job, Runnable over) {
        if (hooks == null || !isSubmitted(job)) {
            over.run();
            return;
        }
        // Epilogs have deadlines of their own. After them --timeout bounds the wait for the last output again.
        job.stopClock();
        int status = supervisor.exitStatusOf(job);
        hooks.finish(JobOutcome.of(kindOf(status), status), () -> {
            job.startClock();
            over.run();
        });
    }

    private boolean isSubmitted(HeadJob job) {
        return job.equals(supervisor.root());
    }

    private JobOutcome.Kind kindOf(int status) {
        if (status == 0) {
            return JobOutcome.Kind.SUCCEEDED;
        }
        if (status != interruption.orElse(0) || status == Refusal.EXIT_STATUS) {
            return JobOutcome.Kind.FAILED;
        }
        return status == HeadJob.TIMED_OUT ? JobOutcome.Kind.TIMED_OUT : JobOutcome.Kind.CANCELLED;
    }

    private final class HookEvents implements HeadHooks.Listener {
        private final HeadJob job;

        HookEvents(HeadJob job) {
            this.job = job;
        }

        @Override
        public boolean mayLaunch() {
            return job.state().mayLaunch();
        }

        @Override
        public void refused(List<Failure> reasons) {
            job.abortFor(reasons);
        }

        @Override
        public void failedAtEnd(Failure failure) {
            if (supervisor.exitStatusOf(job) != 0) {
                job.note(failure, Ranges.NONE);
            } else {
                // It goes before an MPI_Abort with code 0.
                job.noteFirst(failure);
            }
        }

        @Override
        public void say(String message) {
            terminal.say(message);
        }

        @Override
        public Optional<Integer> maxRestarts() {
            return supervisor.restartsRanks()
                    ? supervisor.maxRestarts().stream().boxed().findFirst()
                    : Optional.of(0);
        }
    }
}
