package dev.muster.runtime.hooks;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.services.Worker;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One step of a hook, on a thread of its own and with a deadline. */
final class HookCall {
    /** A step that takes longer than this to heed an interrupt is left behind. */
    static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    enum Ending {
        RETURNED,
        THREW,
        TIMED_OUT,
        CANCELLED
    }

    /** A step that was interrupted may have thrown too, and said how far it came. */
    record Result(Ending ending, @Nullable Throwable thrown) {}

    private final Loop loop;
    private final Consumer<Result> done;
    private final Runnable interrupt;
    private Loop.Timer deadline = Loop.Timer.NONE;
    private @Nullable Ending stopped;
    private boolean over;

    /** A limit of zero is none. The callback comes once, on a later turn of the loop. */
    HookCall(Node node, Worker.Task step, Duration limit, Consumer<Result> done) {
        this.loop = node.loop();
        this.done = done;
        if (limit.isPositive()) {
            deadline = loop.after(limit, () -> stop(Ending.TIMED_OUT));
        }
        interrupt = node.facility(Worker.Threads.class).executeInterruptibly(() -> attempt(step));
    }

    void cancel() {
        stop(Ending.CANCELLED);
    }

    private void attempt(Worker.Task step) {
        try {
            step.run();
            loop.post(() -> end(null));
        } catch (Exception | Error e) {
            loop.post(() -> end(e));
        }
    }

    private void stop(Ending why) {
        if (stopped == null) {
            stopped = why;
            interrupt.run();
            deadline.cancel();
            deadline = loop.after(TIME_TO_STOP, () -> end(null));
        }
    }

    private void end(@Nullable Throwable thrown) {
        if (!over) {
            over = true;
            deadline.cancel();
            done.accept(
                    new Result(stopped != null ? stopped : thrown != null ? Ending.THREW : Ending.RETURNED, thrown));
        }
    }
}
