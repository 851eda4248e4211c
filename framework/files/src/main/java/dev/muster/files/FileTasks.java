package dev.muster.files;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.files.disk.Disk;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * File work that is done in order, answered on the loop, and can be cancelled. All of a node's queues share a few threads,
 * so a task must not wait for another queue's. An idle queue costs nothing and needs no closing.
 */
public final class FileTasks {
    /** Work that may block. Anything that it throws but an {@link IOException} is thrown again on the loop. */
    @FunctionalInterface
    @ConsumerType
    public interface Task<T> {
        T run() throws IOException;
    }

    /** Cleaning up, whose failure nobody could act on. */
    @FunctionalInterface
    @ConsumerType
    public interface CleanUp {
        void run() throws IOException;
    }

    private final Loop loop;
    private final Worker worker;
    private boolean anyFailed;
    private volatile boolean cancelled;

    public FileTasks(Node node) {
        this.loop = node.loop();
        this.worker = Services.of(node).newFileWorker();
    }

    /** Does the task, unless cancelled. {@code failed} gets the reason in words. */
    public <T> void run(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        enqueue(() -> attempt(task, done, failed), () -> {});
    }

    /** Like {@link #run}, for a step of a stream. After a failure it is skipped, and gets no answer. */
    <T> void runUnlessFailed(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        Runnable step = () -> {
            if (!anyFailed) {
                attempt(task, done, failed);
            }
        };
        enqueue(step, () -> {});
    }

    private <T> void attempt(Task<T> task, Consumer<T> done, Consumer<String> failed) {
        try {
            checkCancelled();
            T result = task.run();
            answer(() -> done.accept(result));
        } catch (IOException e) {
            anyFailed = true;
            answer(() -> failed.accept(Disk.describe(e)));
        }
    }

    /** Does the task even if cancelled. */
    public void cleanUp(CleanUp task) {
        cleanUp(task, () -> {});
    }

    /** Does the task and then calls back on the loop, both even if cancelled. */
    public void cleanUp(CleanUp task, Runnable over) {
        Runnable step = () -> {
            try {
                task.run();
            } catch (IOException e) {
                // The work that used the file is already over.
            }
        };
        enqueue(step, over);
    }

    private void enqueue(Runnable step, Runnable over) {
        worker.run(step::run, over, fault -> {
            // On the loop it ends the run, which would otherwise wait for ever.
            throw fault instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(fault);
        });
    }

    /** Skips the tasks that wait. Call it on the loop: no answer comes after this. */
    public void cancel() {
        cancelled = true;
    }

    /** Throws after {@link #cancel}. A long task calls it now and then. */
    public void checkCancelled() throws IOException {
        if (cancelled) {
            throw new InterruptedIOException("cancelled");
        }
    }

    /** Runs the answer on the loop, unless cancelled by then. Any thread may call. */
    public void answer(Runnable answer) {
        loop.post(() -> {
            if (!cancelled) {
                answer.run();
            }
        });
    }
}
