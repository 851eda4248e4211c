package dev.muster.pmi.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.posix.io.EpollLoop;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Runs a real loop on the test's thread. */
public final class Turns {
    private Turns() {}

    public static void until(EpollLoop loop, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
            loop.after(Duration.ofMillis(1), loop::stop);
            loop.run();
        }
    }
}
