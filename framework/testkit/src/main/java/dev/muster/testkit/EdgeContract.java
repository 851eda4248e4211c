package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Node;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The ground of the contracts whose components touch the system, and so need a node that the subclass equips. */
public abstract class EdgeContract {
    private static final Duration STEP = Duration.ofMillis(5);
    private static final Duration GIVE_UP = Duration.ofMinutes(1);

    protected EdgeContract() {}

    /** The same node throughout a test, with the facilities and parameters that the component needs. */
    protected abstract Node node();

    /** Runs the node's loop on the calling thread for the span. */
    protected abstract void runFor(Duration span);

    protected final void runUntil(BooleanSupplier condition) {
        long startNs = node().loop().nowNs();
        while (!condition.getAsBoolean()) {
            if (node().loop().nowNs() - startNs > GIVE_UP.toNanos()) {
                throw new AssertionError("what the test waits for did not happen");
            }
            runFor(STEP);
        }
    }

    /** Begins something that calls back when it is done, and runs the loop until it has. */
    protected final void complete(Consumer<Runnable> operation) {
        int[] calls = {0};
        operation.accept(() -> calls[0]++);
        runUntil(() -> calls[0] > 0);
        assertThat(calls[0]).as("callbacks").isOne();
    }

    /** A zombie does not count: whether an orphan is reaped is up to the system. */
    protected static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }
}
