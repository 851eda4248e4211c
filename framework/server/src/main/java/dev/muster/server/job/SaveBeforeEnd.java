package dev.muster.server.job;

import dev.muster.core.Loop;
import dev.muster.ras.SchedulerJob;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.runtime.snapshots.SavedJob;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Has a job save shortly before its allocation ends, stops it, and queues it again if the user wants that. */
final class SaveBeforeEnd {
    /** The job that takes the snapshots. */
    interface Job {
        /** The second callback takes a problem and a remedy. */
        void checkpoint(LongConsumer complete, BiConsumer<String, String> refused);

        /** Takes what gets the number of a snapshot that answers a request which has failed. */
        void onLateAnswer(LongConsumer complete);

        boolean ranksRun();

        /** Empty if no save has been timed. */
        Optional<Duration> longestSave();

        /** Whether this run has stored a snapshot. */
        boolean hasSaved();

        Duration grace();

        String restartCommand();

        /** Returns false, and does nothing, if the job is being ended for another reason. */
        boolean interrupt(int status, String why);

        void say(String text);
    }

    static final int OUT_OF_TIME = 124;

    /** A limit may be changed while the job runs. */
    static final Duration ASK_EVERY = Duration.ofMinutes(5);

    private static final Duration ASK_AFTER_FAILURE = Duration.ofSeconds(20);
    private static final Duration LEAD_OF_UNTIMED_SAVE = Duration.ofMinutes(5);
    private static final Duration MARGIN = Duration.ofMinutes(1);
    private static final Duration LAST_MOMENT = Duration.ofSeconds(5);

    /** An answer about the time left holds for this long. */
    private static final Duration FRESH = Duration.ofSeconds(5);

    /** A request may have to wait for a save that is under way, and a busy file system is slower. */
    private static final int SAVES_IN_LEAD = 3;

    private final Loop loop;
    private final SchedulerJob scheduler;
    private final TimeLimitOptions options;
    private final Job job;
    private Loop.Timer nextQuestion = Loop.Timer.NONE;
    private Loop.Timer nextStep = Loop.Timer.NONE;
    private @Nullable Duration atStart;
    private long endNs;
    private boolean answered;
    private boolean warned;
    private boolean asked;
    private boolean stopped;
    private boolean over;

    SaveBeforeEnd(Loop loop, SchedulerJob scheduler, TimeLimitOptions options, Job job) {
        this.loop = loop;
        this.scheduler = scheduler;
        this.options = options;
        this.job = job;
    }

    void start() {
        loop.post(() -> {
            scheduler.riskToLastSave().ifPresent(job::say);
            if (options.saveBeforeEnd().filter(Duration::isZero).isEmpty()) {
                askScheduler();
            }
        });
    }

    private void askScheduler() {
        if (!over && !asked) {
            scheduler.timeLeft(this::heard, this::notHeard);
        }
    }

    private void notHeard(String why) {
        if (over || asked) {
            return;
        }
        if (!answered && !warned) {
            warned = true;
            job.say("the end of the allocation is not known: " + why
                    + "\nMuster goes on asking. Until it knows, no save is made before the end.");
        }
        nextQuestion = loop.after(ASK_AFTER_FAILURE, this::askScheduler);
    }

    private void heard(Optional<Duration> left) {
        if (over || asked) {
            return;
        }
        if (!answered) {
            answered = true;
            if (options.requeue()) {
                scheduler.whyNoRequeue().ifPresent(why -> job.say("--requeue will not work: " + why));
            }
            if (left.isEmpty() && options.wantsStop()) {
                job.say("the allocation has no time limit, so there is no end to save before");
            }
        }
        nextStep.cancel();
        Duration again = ASK_EVERY;
        if (left.isPresent()) {
            endNs = loop.nowNs() + left.get().toNanos();
            if (atStart == null) {
                atStart = left.get();
                warnOfShortAllocation(left.get());
            }
            Duration wait = left.get().minus(lead(atStart));
            nextStep = loop.after(atLeastZero(wait), this::save);
            if (wait.compareTo(FRESH.multipliedBy(2)) > 0) {
                again = min(again, wait.minus(FRESH));
            }
        }
        nextQuestion = loop.after(again, this::askScheduler);
    }

    private void warnOfShortAllocation(Duration all) {
        if (wantedLead(all).compareTo(all) >= 0) {
            job.say("the allocation has " + all.toSeconds() + " s left, and the last save was to begin "
                    + wantedLead(all).toSeconds() + " s before its end; it begins at half time");
        }
    }

    /** A job that stopped as soon as it began would never finish, however often it was queued. */
    private Duration lead(Duration all) {
        Duration wanted = wantedLead(all);
        return wanted.compareTo(all) < 0 ? wanted : all.dividedBy(2);
    }

    private Duration wantedLead(Duration all) {
        Duration quarter = all.dividedBy(4);
        return options.saveBeforeEnd()
                .or(() -> job.longestSave()
                        .map(save -> save.multipliedBy(SAVES_IN_LEAD).plus(min(MARGIN, quarter))))
                .orElse(min(LEAD_OF_UNTIMED_SAVE, quarter));
    }

    private void save() {
        asked = true;
        nextQuestion.cancel();
        stopAt(min(LAST_MOMENT, left().dividedBy(4)));
        askRanks();
    }

    private void askRanks() {
        if (over || stopped) {
            return;
        }
        if (!job.ranksRun()) {
            // They are being started, or restarted after a failure.
            nextQuestion = loop.after(Duration.ofSeconds(1), this::askRanks);
            return;
        }
        LongConsumer saved = number -> stop("at snapshot " + number);
        job.checkpoint(saved, (problem, remedy) -> {
            if (!over && !stopped) {
                job.say("the request to save before the end of the allocation has failed: " + problem + "\n" + remedy);
                if (SavedJob.wasGivenUp(problem)) {
                    // The ranks have answered, and may now exit as if they had finished.
                    stop("without a new snapshot");
                } else {
                    // They may yet answer, finish, or save on SIGTERM.
                    job.onLateAnswer(saved);
                    stopAt(job.grace());
                }
            }
        });
    }

    private void stopAt(Duration beforeEnd) {
        nextStep.cancel();
        nextStep = loop.after(atLeastZero(left().minus(beforeEnd)), () -> stop("by SIGTERM"));
    }

    /** It is not put off to a later turn of the loop, since ranks that save and exit with 0 have not finished. */
    private void stop(String how) {
        if (!over && !stopped) {
            nextStep.cancel();
            stopped = job.interrupt(
                    OUT_OF_TIME,
                    "the job was stopped " + how + ", " + left().toSeconds() + " s before the end of its allocation"
                            + "\nResume it with the same command and --resume, or with: " + job.restartCommand());
        }
    }

    /** Returns the status of a job that has ended. {@code onRequest} is whether its ranks may have exited because they were asked to save. */
    int statusOf(int status, boolean onRequest) {
        if (status != 0 || !(stopped || (asked && onRequest))) {
            return status;
        }
        if (!stopped) {
            stopped = true;
            job.say("the ranks exited when they were asked to save before the end of the allocation"
                    + "\nResume the job with the same command and --resume, or with: " + job.restartCommand());
        }
        return OUT_OF_TIME;
    }

    /** The job has ended with that status, and its snapshots are stored. It calls {@code done} if it has said more, else {@code quiet}. */
    void finish(int status, Runnable done, Runnable quiet) {
        if (over) {
            return;
        }
        boolean requeue = stopped && status == OUT_OF_TIME && options.requeue();
        over = true;
        nextQuestion.cancel();
        nextStep.cancel();
        if (!requeue) {
            quiet.run();
        } else if (!job.hasSaved()) {
            job.say("the job is not queued again, since this run stored no snapshot and the next would get no further");
            done.run();
        } else {
            scheduler.requeue(failure -> {
                job.say(failure.map(why -> "the job could not be queued again: " + why + "\nSubmit it again yourself.")
                        .orElse("the job is queued again"));
                done.run();
            });
        }
    }

    private Duration left() {
        return atLeastZero(Duration.ofNanos(endNs - loop.nowNs()));
    }

    private static Duration atLeastZero(Duration time) {
        return time.isNegative() ? Duration.ZERO : time;
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
