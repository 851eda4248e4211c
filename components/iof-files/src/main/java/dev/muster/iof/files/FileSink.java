package dev.muster.iof.files;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Refusal;
import dev.muster.iof.LineLabels;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.posix.WorkerThread;
import java.util.HashMap;
import java.util.Map;

/** Labels output on the loop, and writes it on one other thread, since a file system may stall. */
final class FileSink implements Sink {
    private final Loop loop;
    private final OutputRequest request;
    private final RankFiles files;
    private final Sink.Listener listener;
    private final WorkerThread writer;
    private final Map<Integer, LineLabels> labels = new HashMap<>();
    private boolean failed;

    FileSink(Loop loop, OutputRequest request, RankFiles files, Sink.Listener listener) {
        this.loop = loop;
        this.request = request;
        this.files = files;
        this.listener = listener;
        this.writer = new WorkerThread("muster-files", loop);
    }

    @Override
    public void write(Output output, Runnable written) {
        Bytes data =
                labels.computeIfAbsent(output.rank(), _ -> new LineLabels()).apply(request, output);
        submit(() -> files.append(output.rank(), data), written);
    }

    @Override
    public void close(Runnable closed) {
        submit(files::close, closed);
        writer.retire();
    }

    private void submit(Runnable work, Runnable done) {
        writer.submit(() -> {
            try {
                work.run();
            } catch (Refusal e) {
                loop.post(() -> fail(e));
            }
            loop.post(done);
        });
    }

    /** A full disk fails every rank's file, and is said once. */
    private void fail(Refusal reason) {
        if (!failed) {
            failed = true;
            listener.failed(reason);
        }
    }
}
