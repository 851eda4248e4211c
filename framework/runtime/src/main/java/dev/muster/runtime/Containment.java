package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import java.time.Duration;
import java.util.function.Consumer;

/** Runs a job's code in a process that other jobs share, so that what it throws fails that job alone. */
record Containment(Loop loop, Consumer<Refusal> failed) implements Loop {
    void execute(Runnable task) {
        try {
            task.run();
        } catch (Refusal e) {
            failed.accept(e);
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            StackTraceElement[] trace = e.getStackTrace();
            failed.accept(new Refusal(
                    "internal error: " + e + (trace.length == 0 ? "" : " at " + trace[0]),
                    "This is a fault in Muster or in a plug-in: please report it."));
        }
    }

    @Override
    public void post(Runnable task) {
        loop.post(() -> execute(task));
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        return loop.after(delay, () -> execute(task));
    }

    @Override
    public long nowNs() {
        return loop.nowNs();
    }
}
