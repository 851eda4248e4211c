package dev.muster.runtime.job;

import dev.muster.core.Refusal;
import dev.muster.ras.SchedulerJob;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.protocol.DaemonMessages.StepsSignalled;
import dev.muster.runtime.protocol.DaemonMessages.StepsWatched;
import dev.muster.runtime.protocol.NeighbourMessenger;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the scheduler's job in which a head runs, if there is one, and passes its signals on to the head's jobs. */
public final class AllocationWatch implements SchedulerJob.Listener {
    private static final int TERM = 15;

    /** One signal of the scheduler's reaches the head and the job's steps within this time of each other. */
    private static final Duration SAME_SIGNAL = Duration.ofSeconds(1);

    private final Daemon daemon;
    private final Collection<HeadJob> jobs;
    private final Consumer<String> log;
    private final Map<Integer, Long> stepsSignalledNs = new HashMap<>();
    private @Nullable SchedulerJob scheduler;
    private Runnable whenStepsTerminated = () -> {};
    private boolean opened;
    private boolean closed;
    private boolean ending;
    private boolean launcherHears;
    private boolean hasOwnStep;

    /** {@code jobs} is a view of the head's jobs. */
    public AllocationWatch(Daemon daemon, Collection<HeadJob> jobs, Consumer<String> log) {
        this.daemon = daemon;
        this.jobs = jobs;
        this.log = log;
    }

    /** Only the first call counts. */
    public void open() {
        if (!opened) {
            opened = true;
            try {
                scheduler = daemon.selector()
                        .retry(() -> daemon.selector()
                                .first(Frameworks.RAS)
                                .component()
                                .follow(daemon.node(), this))
                        .orElse(null);
            } catch (Refusal e) {
                // A job is refused for the same reason when it looks for its hosts.
                scheduler = null;
            }
            if (scheduler != null) {
                listenToLauncher();
            }
        }
    }

    private void listenToLauncher() {
        NeighbourMessenger launcher = new NeighbourMessenger(daemon.router());
        launcher.listen(StepsWatched.class, (_, _) -> launcherHears = true);
        launcher.listen(StepsSignalled.class, (_, signal) -> {
            if (!hasOwnStep) {
                stepsSignalled(signal.number());
            }
        });
    }

    @Override
    public boolean needsStep() {
        hasOwnStep = !launcherHears;
        return hasOwnStep;
    }

    /** Takes what ends a head that outlives its jobs. Its daemons would else stay until the scheduler kills them. */
    public void onStepsTerminated(Runnable action) {
        whenStepsTerminated = action;
    }

    public Optional<SchedulerJob> scheduler() {
        return Optional.ofNullable(scheduler);
    }

    /** Whether the scheduler may be ending its job. It then sends SIGTERM by several ways, and each is the same request. */
    public boolean isEnding() {
        return ending;
    }

    /** The head has got SIGTERM or SIGHUP. Call it before the jobs are ended. */
    public void headTerminated() {
        if (scheduler != null && !ending) {
            ending = true;
            List.copyOf(jobs).forEach(job -> job.signals().announceTermination());
        }
    }

    @Override
    public void ownProcessesTerminated() {
        daemon.ranksTerminated(() -> {});
        headTerminated();
    }

    @Override
    public void stepsSignalled(int number) {
        if (number == TERM) {
            headTerminated();
            List.copyOf(jobs).forEach(job -> job.interrupt(128 + TERM, "the job was ended by SIGTERM"));
            whenStepsTerminated.run();
        } else {
            stepsSignalledNs.put(number, daemon.node().loop().nowNs());
            List.copyOf(jobs).forEach(job -> job.signals().sendOutsideSteps(number));
        }
    }

    /** Passes on a signal that the head has got, unless the job's steps get it too, as from {@code scancel --full}. */
    void unlessStepsGet(int number, Runnable send) {
        if (scheduler == null) {
            send.run();
            return;
        }
        long sinceNs = daemon.node().loop().nowNs() - SAME_SIGNAL.toNanos();
        daemon.node().loop().after(SAME_SIGNAL, () -> {
            if (stepsSignalledNs.getOrDefault(number, Long.MIN_VALUE) < sinceNs) {
                send.run();
            }
        });
    }

    @Override
    public void warn(String text) {
        if (!ending) {
            log.accept(text);
        }
    }

    public void close(Runnable done) {
        if (scheduler == null || closed) {
            done.run();
        } else {
            closed = true;
            scheduler.close(done);
        }
    }
}
