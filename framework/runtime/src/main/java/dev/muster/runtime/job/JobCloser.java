package dev.muster.runtime.job;

import dev.muster.core.Loop;
import dev.muster.runtime.Countdown;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.launch.JobOutput;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** A job's last steps, once its ranks are gone: flushing its sinks, and saying what there is to say. */
final class JobCloser {
    private final OutputDeadline deadline;

    private final ActiveLaunches launches;
    private final UserTerminal terminal;
    private final Consumer<JobState.Event> events;
    private Runnable outputClosed = () -> {};

    JobCloser(
            Loop loop,
            Supplier<JobState> state,
            BooleanSupplier awaitsEpilogs,
            ActiveLaunches launches,
            UserTerminal terminal,
            Consumer<JobState.Event> events) {
        this.launches = launches;
        this.terminal = terminal;
        this.events = events;
        deadline = new OutputDeadline(loop, state, awaitsEpilogs, this::outputProgress, () -> {
            events.accept(JobState.Event.OUTPUT_STUCK);
            outputClosed.run();
        });
    }

    /** The user wants the job ended, so its output is not waited for without limit. */
    void interrupt(boolean inAHurry) {
        deadline.start(inAHurry);
    }

    boolean isInterrupted() {
        return deadline.isStarted();
    }

    /** Closes the sinks, and beside them whatever {@code rest} closes. */
    void close(IntSupplier status, Consumer<Runnable> rest) {
        Countdown both = new Countdown(2, () -> events.accept(JobState.Event.CLOSED));
        outputClosed = new Countdown(1, both);
        JobOutput output = launches.output();
        if (output == null || deadline.isOutputStuck()) {
            outputClosed.run();
        } else {
            output.close(status, outputClosed);
        }
        rest.accept(both);
    }

    void report(String text) {
        if (deadline.isOutputStuck()) {
            if (!text.isEmpty()) {
                terminal.sayPastStuckOutput(text);
            }
            events.accept(JobState.Event.REPORTED);
        } else {
            if (!text.isEmpty()) {
                terminal.say(text);
            }
            terminal.whenWritten(() -> events.accept(JobState.Event.REPORTED));
        }
    }

    private long outputProgress() {
        JobOutput output = launches.output();
        return output == null ? 0 : output.progress();
    }
}
