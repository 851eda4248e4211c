package dev.muster.core;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** The one thread that owns a node's state. Every callback runs on it, and none may block. */
@ProviderType
public interface Loop {
    /** Runs the task on the loop, after those posted before it. The only method that other threads may call. */
    void post(Runnable task);

    Timer after(Duration delay, Runnable task);

    /** A clock that only goes forward, from an arbitrary start. */
    long nowNs();

    /** A task that is due later. */
    @ProviderType
    interface Timer {
        /** Stands in where nothing is due. */
        Timer NONE = () -> {};

        /** Does nothing if the task has run. */
        void cancel();
    }
}
