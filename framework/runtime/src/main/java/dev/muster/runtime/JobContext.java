package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.errmgr.Errmgr;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;

/** The parameters of one job, and the node and selector that go by them. */
public record JobContext(Node node, Selector selector, Settings settings) {
    private static final String RECOVERING_ERRMGR = "autor";

    /** Sets the components that the job's options imply, or refuses. */
    void chooseFor(JobRequest request) {
        OutputChoice.narrow(settings, request.filePrefix().isPresent(), selector.allowedNames(Frameworks.IOF));
        if (request.maxRestarts().orElse(0) > 0
                && settings.get(Frameworks.ERRMGR.selection()).isEmpty()) {
            settings.set(Errmgr.FRAMEWORK, RECOVERING_ERRMGR, "--max-restarts");
        }
    }

    boolean survivesFailures() {
        return selector.retry(() -> selector.first(Frameworks.ERRMGR).survivesFailures());
    }
}
