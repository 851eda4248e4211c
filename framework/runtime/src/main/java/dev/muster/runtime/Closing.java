package dev.muster.runtime;

import dev.muster.core.Loop;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** A job's last steps, once its ranks are gone: flushing its sinks, and saying what there is to say. */
final class Closing {
    final Impatience impatience;

    private final Launches launches;
    private final UserTerminal terminal;
    private final Consumer<JobState.Event> events;
    private Runnable outputClosed = () -> {};

    Closing(
            Loop loop,
            Supplier<JobState> state,
            Launches launches,
            UserTerminal terminal,
            Consumer<JobState.Event> events) {
        this.launches = launches;
        this.terminal = terminal;
        this.events = events;
        impatience = new Impatience(loop, state, this::outputProgress, () -> {
            events.accept(JobState.Event.OUTPUT_STUCK);
            outputClosed.run();
        });
    }

    /** Closes the sinks, and beside them whatever {@code rest} closes. */
    void close(IntSupplier status, Consumer<Runnable> rest) {
        Countdown both = new Countdown(2, () -> events.accept(JobState.Event.CLOSED));
        outputClosed = new Countdown(1, both);
        JobOutput output = launches.output();
        if (output == null || impatience.isOutputStuck()) {
            outputClosed.run();
        } else {
            output.close(status, outputClosed);
        }
        rest.accept(both);
    }

    void report(String text) {
        if (impatience.isOutputStuck()) {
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
