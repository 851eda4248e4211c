package dev.muster.ras;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/** The scheduler's job in which a head runs. Calls and callbacks come on the loop, and none may block. */
@ConsumerType
public interface SchedulerJob {
    /** The scheduler's time between SIGTERM and SIGKILL, as far as it is known yet. */
    Duration grace();

    /** Asks how long the job may still run. The first callback gets nothing if there is no limit, and the second a reason. */
    void timeLeft(Consumer<Optional<Duration>> answer, Consumer<String> failed);

    /** Says why a save on SIGTERM would be lost, with a remedy on a second line. */
    default Optional<String> riskToLastSave() {
        return Optional.empty();
    }

    /** Says why the job cannot be queued again. It is asked after {@link #timeLeft} has answered. */
    default Optional<String> whyNoRequeue() {
        return Optional.of("this scheduler's ras component cannot queue a job again");
    }

    /** Has the job queued again, which may end it at once. The callback gets the reason if that has failed. */
    default void requeue(Consumer<Optional<String>> done) {
        done.accept(whyNoRequeue());
    }

    /** Ends what it has started, and calls back within a bounded time. */
    void close(Runnable closed);

    /** Hears what the scheduler does to the job. */
    @ProviderType
    interface Listener {
        /** The scheduler has sent the signal of that number to every process of the job's steps. */
        void stepsSignalled(int number);

        /** The scheduler has sent SIGTERM to every process that the head has started on its own node. */
        void ownProcessesTerminated();

        /**
         * Whether the head would else miss the signals for steps, since no launcher of daemons hears them. After a yes, the
         * caller is to report them.
         */
        default boolean needsStep() {
            return true;
        }

        void warn(String text);
    }
}
