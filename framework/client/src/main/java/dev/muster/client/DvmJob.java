package dev.muster.client;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.dvm.JobResult;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A job that was given to a {@link Dvm}. Any thread may use it. */
public final class DvmJob {
    private static final int MAX_MESSAGE_CHARS = 1 << 20;

    final CompletableFuture<DvmResult> result = new CompletableFuture<>();
    private final OutputStream output;
    private final OutputStream errors;
    private final Runnable cancel;
    private final StringJoiner messages = new StringJoiner("\n");

    DvmJob(OutputStream output, OutputStream errors, Runnable cancel) {
        this.output = output;
        this.errors = errors;
        this.cancel = cancel;
    }

    /**
     * Waits until the job has ended and its output is written. An interrupt leaves it running.
     *
     * @throws MusterException if the DVM has gone, or was closed
     */
    public DvmResult await() throws InterruptedException {
        return await(Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    /** Returns nothing if the job has not ended in time, and leaves it running. */
    public Optional<DvmResult> await(Duration timeout) throws InterruptedException {
        try {
            return Optional.of(result.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (ExecutionException e) {
            throw ((MusterException) requireNonNull(e.getCause())).forThisThread();
        }
    }

    /** Returns a new future of the result. Cancelling that does not end the job. */
    public CompletableFuture<DvmResult> onExit() {
        // What depends on it must not run on the thread that serves every job.
        return result.whenCompleteAsync((_, _) -> {});
    }

    /** Ends the job as SIGTERM ends {@code muster run}, whether it waits or runs. It does nothing to one that has ended. */
    public void cancel() {
        cancel.run();
    }

    void write(int stream, Bytes data) throws IOException {
        OutputStream target = stream == 1 ? output : errors;
        target.write(data.toArray());
        target.flush();
    }

    void said(String message) {
        if (messages.length() < MAX_MESSAGE_CHARS) {
            messages.add(message);
        }
    }

    void ended(JobResult how) {
        result.complete(new DvmResult(how, messages.toString()));
    }
}
