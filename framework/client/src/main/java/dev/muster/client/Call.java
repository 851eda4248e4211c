package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The outcome of what a thread has asked of the loop, which alone settles it. */
final class Call<T> {
    private final CompletableFuture<T> outcome = new CompletableFuture<>();

    void succeed(T value) {
        outcome.complete(value);
    }

    void fail(MusterException problem) {
        outcome.completeExceptionally(problem);
    }

    boolean isSettled() {
        return outcome.isDone();
    }

    /** The action runs on the loop, or at once, and so is never a user's. */
    void whenSettled(BiConsumer<@Nullable T, @Nullable Throwable> action) {
        var _ = outcome.whenComplete(action);
    }

    T await() throws InterruptedException {
        try {
            return outcome.get();
        } catch (ExecutionException e) {
            throw ((MusterException) requireNonNull(e.getCause())).forThisThread();
        }
    }

    /**
     * On an interrupt, has the loop take the request back. If it was too late for that, the
     * outcome stands and the thread stays interrupted, so that no message is lost or sent twice.
     *
     * @param withdraw runs on the loop, and returns whether the request was still waiting
     */
    T await(Loop loop, BooleanSupplier withdraw) throws InterruptedException {
        try {
            return await();
        } catch (InterruptedException e) {
            CompletableFuture<Boolean> withdrawn = new CompletableFuture<>();
            loop.post(() -> withdrawn.complete(withdraw.getAsBoolean()));
            if (withdrawn.join()) {
                throw e;
            }
            Thread.currentThread().interrupt();
            Throwable problem = outcome.handle((_, thrown) -> thrown).join();
            if (problem != null) {
                throw ((MusterException) problem).forThisThread();
            }
            return outcome.join();
        }
    }

    static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
