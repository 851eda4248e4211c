package dev.muster.iof.files;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.iof.LineLabels;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.RankRequests;
import dev.muster.iof.Sink;
import dev.muster.services.Worker;
import java.util.HashMap;
import java.util.Map;

/** Labels output on the loop, and writes it in a worker, since a file system may stall. */
final class FileSink implements Sink {

    private final RankRequests requests;
    private final RankFiles files;
    private final Sink.Listener listener;
    private final Worker writer;
    private final Map<Bytes, LineLabels> labels = new HashMap<>();
    private boolean failed;

    FileSink(Worker writer, OutputRequest request, RankFiles files, Sink.Listener listener) {
        this.writer = writer;
        requests = new RankRequests(request);
        this.files = files;
        this.listener = listener;
    }

    @Override
    public void write(Output output, Runnable written) {
        Bytes path = files.path(output.rank(), output.channel());
        if (path == null) {
            written.run();
            return;
        }
        Bytes data = labels.computeIfAbsent(path, _ -> new LineLabels()).apply(requests.of(output.rank()), output);
        submit(() -> files.append(path, data), written);
    }

    @Override
    public void restarted(OutputRequest request, Ranges ranks) {
        requests.restarted(request, ranks);
        Runnable makeFiles = files.name(request, ranks);
        submit(makeFiles::run, () -> {});
    }

    @Override
    public void close(Runnable closed) {
        submit(files::close, closed);
    }

    private void submit(Worker.Task work, Runnable done) {
        writer.run(work, done, problem -> {
            if (!(problem instanceof Refusal reason)) {
                throw new IllegalStateException(problem);
            }
            // A full disk fails every rank's file, and is said once.
            if (!failed) {
                failed = true;
                listener.failed(reason);
            }
            done.run();
        });
    }
}
