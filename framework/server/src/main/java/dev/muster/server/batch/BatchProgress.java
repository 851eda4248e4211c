package dev.muster.server.batch;

import dev.muster.dvm.ControlMessages.AskRunning;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.JobResult;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.io.WorkerThread;
import java.time.Duration;
import java.util.List;

/** Keeps a batch's progress on the terminal, if there is one. All calls come on the loop. */
final class BatchProgress {
    private static final Duration EVERY = Duration.ofMillis(250);

    private final EpollLoop loop;
    private final DvmConnection dvm;
    private final StandardStreams streams;
    private final BatchEstimate estimate = new BatchEstimate();
    private boolean allRead;
    private boolean stopped;

    BatchProgress(EpollLoop loop, DvmConnection dvm, StandardStreams streams) {
        this.loop = loop;
        this.dvm = dvm;
        this.streams = streams;
    }

    void start(BatchFile file) {
        // A dumb terminal cannot erase a line.
        if (Terminals.isTerminal(StandardStreams.ERROR) && !"dumb".equals(System.getenv("TERM"))) {
            new WorkerThread("muster-batch-count", loop)
                    .submit(() -> file.count().ifPresent(jobs -> loop.post(() -> counted(jobs))));
            loop.after(EVERY, this::ask);
        }
    }

    private void counted(long jobs) {
        if (!allRead) {
            estimate.counted(jobs);
        }
    }

    private void ask() {
        if (!stopped) {
            dvm.send(0, new AskRunning());
        }
    }

    /** Takes the DVM's answer. */
    void running(List<Long> lines) {
        if (!stopped) {
            estimate.running(lines, now());
            streams.showProgress(estimate.text(now()));
            loop.after(EVERY, this::ask);
        }
    }

    void submitted() {
        estimate.submitted(now());
    }

    void skipped() {
        estimate.skipped();
    }

    void allRead() {
        allRead = true;
        estimate.allRead();
    }

    void ended(long line, JobResult result) {
        estimate.ended(
                line, result.status(), Duration.between(result.started().orElse(result.ended()), result.ended()));
    }

    /** Erases the line for good. */
    void stop() {
        stopped = true;
        streams.showProgress("");
    }

    private Duration now() {
        return Duration.ofNanos(loop.nowNs());
    }
}
