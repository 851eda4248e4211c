package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Node;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/** The base of the contracts whose components touch the system. By default they run on a {@link LocalMachine}. */
public abstract class EdgeContract {
    private static final Duration STEP = Duration.ofMillis(5);
    private static final Duration GIVE_UP = Duration.ofMinutes(1);

    private @Nullable LocalMachine machine;

    protected EdgeContract() {}

    /** This test's own machine. Set parameters and variables on its node. */
    protected final LocalMachine machine() {
        if (machine == null) {
            machine = new LocalMachine();
        }
        return machine;
    }

    /** The same node throughout a test. Whoever overrides this overrides {@link #runFor} too. */
    protected Node node() {
        return machine().node();
    }

    /** Runs the node's loop on the calling thread for the span. */
    protected void runFor(Duration span) {
        machine().runFor(span);
    }

    @AfterEach
    protected final void closeMachine() {
        if (machine != null) {
            machine.close();
        }
    }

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
