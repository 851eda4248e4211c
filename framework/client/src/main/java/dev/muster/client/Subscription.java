package dev.muster.client;

import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** A standing handler. */
@ProviderType
public interface Subscription extends AutoCloseable {
    /** No call of the handler starts after this. Messages that it has not been given wait for another receiver. */
    void cancel();

    /** Completes when the handler is cancelled or the job closed; exceptionally if it threw, or its sender is gone. */
    CompletableFuture<Void> ended();

    /** The same as {@link #cancel}. */
    @Override
    default void close() {
        cancel();
    }
}
