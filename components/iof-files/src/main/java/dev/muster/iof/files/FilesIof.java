package dev.muster.iof.files;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.iof.Iof;
import dev.muster.iof.OutputRequest;
import dev.muster.iof.Sink;
import dev.muster.services.Services;

/** Writes the ranks' streams to files, on the head. */
@Provides(framework = Iof.FRAMEWORK, name = "files", priority = 40)
public final class FilesIof implements Iof {
    @Override
    public Sink open(Node node, OutputRequest request, Sink.Listener listener) {
        if (request.filePrefix().orElse(Bytes.EMPTY).isEmpty()
                && !request.layout().hasFiles()) {
            throw new Refusal("the output files have no name", "Give --output-filename a prefix, such as logs/run.");
        }
        Services services = Services.of(node);
        RankFiles files = RankFiles.create(services.userFiles(), request);
        return new FileSink(services.newWorker(), request, files, listener);
    }
}
