package dev.muster.server.batch;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.StandardStreams;
import java.util.function.Consumer;

/** Writes the output of a batch's jobs in whole lines. */
final class BatchOutput {
    private final StandardStreams streams;
    private final Runnable readerLeft;
    private final Consumer<Refusal> failed;
    private final WholeLines output = new WholeLines();
    private final WholeLines errors;

    BatchOutput(StandardStreams streams, Runnable readerLeft, Consumer<Refusal> failed) {
        this.streams = streams;
        this.readerLeft = readerLeft;
        this.failed = failed;
        this.errors = streams.areJoined() ? output : new WholeLines();
    }

    void add(long job, int stream, Bytes data, Runnable done) {
        write(stream, linesOf(stream).add(sourceOf(job, stream), data), done);
    }

    void finish(long job) {
        for (int stream = StandardStreams.OUTPUT; stream <= StandardStreams.ERROR; stream++) {
            WholeLines lines = linesOf(stream);
            Bytes last = lines.finish(sourceOf(job, stream));
            if (!last.isEmpty() && Terminals.isTerminal(stream)) {
                // The progress could not be shown behind an unfinished line.
                last = last.concat(lines.add(sourceOf(job, stream), Bytes.utf8("\n")));
            }
            write(stream, last, () -> {});
        }
    }

    private WholeLines linesOf(int stream) {
        return stream == StandardStreams.OUTPUT ? output : errors;
    }

    /** A job's two streams are kept apart too. */
    private static long sourceOf(long job, int stream) {
        return 2 * job + stream;
    }

    private void write(int stream, Bytes data, Runnable done) {
        if (data.isEmpty()) {
            done.run();
        } else {
            streams.writeRanksOutput(stream, data, readerLeft, failed, done);
        }
    }
}
