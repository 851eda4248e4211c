package dev.muster.runtime.daemon;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * On a daemon: joins the SIGTERM that a scheduler sends to a launch's ranks with the head's word on it, which may come in either
 * order. The ranks must not get a second one, which would cut their save short. And their exits wait for that word, or the head
 * would take them for a job that has finished, or for one to restart.
 */
final class SchedulerTermination {
    /** How long the scheduler's signal may come after the head's word. */
    static final Duration TIME_FOR_SIGNAL = Duration.ofSeconds(1);

    /** After this long without a word, the signal was for this node alone. */
    static final Duration TIME_FOR_HEAD = Duration.ofSeconds(5);

    private final Loop loop;
    private final List<Runnable> waiting = new ArrayList<>();
    private Optional<Duration> grace = Optional.empty();
    private Loop.Timer deadline = Loop.Timer.NONE;
    private boolean signalled;
    private boolean ordered;
    private boolean settled;

    SchedulerTermination(Loop loop) {
        this.loop = loop;
    }

    /** The ranks have got SIGTERM. {@code alone} runs if the head knows nothing of it. */
    void signalled(Runnable alone) {
        if (signalled) {
            return;
        }
        signalled = true;
        if (grace.isPresent()) {
            settle();
        } else {
            deadline = loop.after(TIME_FOR_HEAD, () -> {
                if (!ordered) {
                    signalled = false;
                    alone.run();
                }
                settle();
            });
        }
    }

    /** The head says that the scheduler may be sending SIGTERM, after which the ranks have that long. */
    void expected(Duration time) {
        grace = Optional.of(time);
        if (signalled) {
            settle();
        } else {
            deadline = loop.after(TIME_FOR_SIGNAL, this::settle);
        }
    }

    /** Runs {@code send} unless the ranks have had their SIGTERM. If they have, {@code had} gets the time that they have left. */
    void terminate(Duration wanted, Runnable send, Consumer<Duration> had) {
        ordered = true;
        whenSettled(() -> {
            if (signalled) {
                had.accept(wanted.isZero() ? wanted : grace.orElse(wanted));
            } else {
                send.run();
            }
        });
    }

    void whenSettled(Runnable task) {
        if (settled) {
            task.run();
        } else {
            waiting.add(task);
        }
    }

    private void settle() {
        settled = true;
        deadline.cancel();
        while (!waiting.isEmpty()) {
            waiting.removeFirst().run();
        }
    }
}
