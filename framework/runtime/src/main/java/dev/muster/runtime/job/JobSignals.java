package dev.muster.runtime.job;

import dev.muster.errmgr.Failure;
import dev.muster.odls.RankSignal;
import dev.muster.ras.SchedulerJob;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.JobLoop;
import dev.muster.runtime.protocol.LaunchMessages.SignalGroups;
import dev.muster.runtime.protocol.LaunchMessages.SignalOutsideSteps;
import dev.muster.runtime.protocol.LaunchMessages.SignalRanks;
import dev.muster.runtime.protocol.LaunchMessages.TerminationExpected;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sends signals to the ranks of a job, and of those that it has spawned. */
public final class JobSignals {
    private static final int USR1 = 10;
    private static final int USR2 = 12;
    private static final Duration TIME_TO_SEND = Duration.ofMillis(20);

    /** The scheduler's SIGKILL hits the head too, which must have said by then what became of the saves. */
    private static final Duration TIME_TO_REPORT = Duration.ofSeconds(2);

    private final HeadJob job;
    private final JobRequest request;
    private final JobLoop loop;
    private final Supervisor supervisor;
    private final ActiveLaunches launches;
    private final AllocationWatch allocation;
    private Runnable whenStepsSignalled = () -> {};

    JobSignals(
            HeadJob job,
            JobRequest request,
            JobLoop loop,
            Supervisor supervisor,
            ActiveLaunches launches,
            AllocationWatch allocation) {
        this.job = job;
        this.request = request;
        this.loop = loop;
        this.supervisor = supervisor;
        this.launches = launches;
        this.allocation = allocation;
    }

    public void send(RankSignal signal) {
        if (signal == RankSignal.CONT && supervisor.stalls != null) {
            supervisor.stalls.suspend(false);
        }
        if (signal == RankSignal.USR1 || signal == RankSignal.USR2) {
            allocation.unlessStepsGet(signal == RankSignal.USR1 ? USR1 : USR2, () -> send(new SignalRanks(signal)));
        } else {
            send(new SignalRanks(signal));
        }
    }

    /** Sends the signal of that number to each rank's process group, and returns whether any rank runs. */
    public boolean forward(int number) {
        if (number == USR1 || number == USR2) {
            allocation.unlessStepsGet(number, () -> send(new SignalGroups(number)));
        } else {
            send(new SignalGroups(number));
        }
        return job.state().hasRanks() && launches.anyRankRuns();
    }

    /** Stops the ranks until {@link RankSignal#CONT}, and then calls back. */
    public void stop(Runnable stopped) {
        if (supervisor.stalls != null) {
            supervisor.stalls.suspend(true);
        }
        send(new SignalRanks(RankSignal.STOP), () -> loop.after(TIME_TO_SEND, stopped));
    }

    /** The time between SIGTERM and SIGKILL. */
    public Duration grace() {
        return schedulersGrace().orElse(request.conditions().grace());
    }

    private Optional<Duration> schedulersGrace() {
        return request.timeLimit().graceGiven()
                ? Optional.empty()
                : allocation.scheduler().map(SchedulerJob::grace);
    }

    /** Whether an interruption with that status only repeats the scheduler's SIGTERM, or the SIGHUP of salloc. */
    boolean repeatsTermination(int status) {
        return allocation.isEnding() && (status == 128 + 15 || status == 128 + 1);
    }

    /** Whether a rank has only died of the scheduler's SIGTERM, for which the job is being ended anyway. */
    boolean explains(Failure failure) {
        return job.isInterrupted()
                && allocation.isEnding()
                && failure.kind() == Failure.Kind.RANK_FAILED
                && failure.status() == 128 + 15;
    }

    void announceTermination() {
        Duration grace = grace();
        boolean shortened = schedulersGrace().isPresent() && grace.compareTo(TIME_TO_REPORT.multipliedBy(2)) > 0;
        send(new TerminationExpected(shortened ? grace.minus(TIME_TO_REPORT) : grace));
    }

    /** Takes what is to run when the scheduler has sent the ranks a signal that does not end the job. */
    public void onSchedulerSignal(Runnable action) {
        whenStepsSignalled = action;
    }

    void sendOutsideSteps(int number) {
        whenStepsSignalled.run();
        send(new SignalOutsideSteps(number));
    }

    private void send(Record signal) {
        loop.execute(() -> send(signal, () -> {}));
    }

    private void send(Record signal, Runnable delivered) {
        List<HeadJob> dependents = supervisor.dependentsOf(job);
        Countdown all = new Countdown(dependents.size() + 1, delivered);
        dependents.forEach(other -> other.signals().send(signal, all));
        if (job.state().hasRanks()) {
            launches.signal(signal, all);
        } else {
            all.run();
        }
    }
}
