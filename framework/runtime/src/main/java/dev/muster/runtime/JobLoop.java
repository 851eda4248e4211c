package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * The loop as one job sees it. What the job's code throws fails that job, and spares the others in the process.
 *
 * @param failed gets the text for the user
 */
public record JobLoop(Node process, Consumer<String> failed) implements Loop {
    /** Runs the job's code now, from a task that is not the job's own. */
    public void execute(Runnable task) {
        try {
            task.run();

        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError | OutOfMemoryError e) {
            failed.accept(explain(e));
        }
    }

    public String explain(Throwable problem) {
        return process.facility(ErrorExplainer.class).explain(problem);
    }

    @Override
    public void post(Runnable task) {
        process.loop().post(() -> execute(task));
    }

    @Override
    public Timer after(Duration delay, Runnable task) {
        return process.loop().after(delay, () -> execute(task));
    }

    @Override
    public long nowNs() {
        return process.loop().nowNs();
    }
}
