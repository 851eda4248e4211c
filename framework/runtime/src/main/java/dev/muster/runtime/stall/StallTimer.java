package dev.muster.runtime.stall;

import dev.muster.core.Loop;
import dev.muster.runtime.stall.StallMessages.Activity;
import dev.muster.runtime.stall.StallMessages.ReportActivity;
import java.time.Duration;
import java.util.function.Consumer;

/** On the head: decides that a job has stalled. It asks the daemons only when the head itself has seen no life for the whole timeout. */
public final class StallTimer {
    /** A submitted job, with those that it has spawned. */
    public interface Job {
        /** Whether its ranks have a reason to be quiet just now. */
        boolean isHeldUp();

        /** Puts the question to its daemons, and calls back once with what they know together. */
        void ask(ReportActivity question, Consumer<Activity> answer);

        /** Says where its ranks are, which may take seconds. */
        void describe(Consumer<String> asker);

        /** Gets what {@link #describe} gave. */
        void stalled(String description);
    }

    private static final Duration SHORTEST_WAIT = Duration.ofMillis(20);

    /** After this long, a daemon or a file system that does not answer counts as quiet. */
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

    /** A timer that is this late shows that the head was stopped, as by a scheduler that suspends the whole job. */
    private static final Duration LATE = Duration.ofSeconds(2);

    private final Loop loop;
    private final Duration timeout;
    private final Job job;
    private Loop.Timer next = Loop.Timer.NONE;
    private long aliveNs;
    private long round;
    private boolean closed;

    public StallTimer(Loop loop, Duration timeout, Job job) {
        this.loop = loop;
        this.timeout = timeout;
        this.job = job;
        sawLife();
        awaitDeadline();
    }

    /** The job has the whole timeout again. It sets no timer, since it comes with each chunk of output. */
    public void sawLife() {
        aliveNs = loop.nowNs();
    }

    public void close() {
        closed = true;
        next.cancel();
    }

    private void awaitDeadline() {
        after(Duration.ofNanos(Math.max(leftNs(), SHORTEST_WAIT.toNanos())), () -> confirm(this::describe));
    }

    private void describe() {
        job.describe(description -> ifOverdue(() -> confirm(() -> {
            job.stalled(description);
            sawLife();
            awaitDeadline();
        })));
    }

    /** Goes on if the daemons know of no sign of life either. */
    private void confirm(Runnable then) {
        ask(new ReportActivity(round++, timeout), loop.nowNs() + TIME_TO_ANSWER.toNanos(), SHORTEST_WAIT, then);
    }

    private void ask(ReportActivity question, long giveUpNs, Duration pause, Runnable then) {
        long askedNs = loop.nowNs();
        job.ask(question, activity -> {
            // The answer may have taken seconds. A short quiet is dated from its end, so that no sign seems too old.
            if (activity.quiet().compareTo(timeout) < 0) {
                aliveNs = Math.max(aliveNs, loop.nowNs() - activity.quiet().toNanos());
            }
            ifOverdue(() -> {
                if (activity.complete() || askedNs >= giveUpNs) {
                    then.run();
                } else {
                    after(pause, () -> ask(question, giveUpNs, pause.plus(pause), then));
                }
            });
        });
    }

    private void after(Duration delay, Runnable ifStillOverdue) {
        long lateNs = loop.nowNs() + delay.plus(LATE).toNanos();
        if (!closed) {
            next = loop.after(delay, () -> {
                if (loop.nowNs() > lateNs) {
                    sawLife();
                }
                ifOverdue(ifStillOverdue);
            });
        }
    }

    /** Each step takes time, in which the job may show life, be stopped or end. */
    private void ifOverdue(Runnable step) {
        if (closed) {
            return;
        }
        if (job.isHeldUp()) {
            sawLife();
        }
        if (leftNs() > 0) {
            awaitDeadline();
        } else {
            step.run();
        }
    }

    private long leftNs() {
        return aliveNs + timeout.toNanos() - loop.nowNs();
    }
}
