package dev.muster.runtime;

import dev.muster.core.Node;
import dev.muster.errmgr.Errmgr;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import java.util.List;
import java.util.function.IntConsumer;

/** The process in which a run begins: a daemon that also starts the others, and runs a job on them. */
public final class Head {
    private static final String RECOVERING_ERRMGR = "autor";

    private final JobRun job;

    /**
     * Chooses the components, or refuses.
     *
     * @param finished gets the exit status
     */
    public Head(
            Node node,
            Selector selector,
            Settings settings,
            Installation installation,
            JobRequest request,
            UserTerminal terminal,
            IntConsumer finished) {
        OutputChoice.narrow(settings, request.filePrefix().isPresent(), selector.allowedNames(Frameworks.IOF));
        if (request.maxRestarts().orElse(0) > 0
                && settings.get(Frameworks.ERRMGR.selection()).isEmpty()) {
            settings.set(Errmgr.FRAMEWORK, RECOVERING_ERRMGR, "--max-restarts");
        }
        selector.prepare(
                List.of(Frameworks.RAS, Frameworks.RMAPS, Frameworks.ODLS, Frameworks.ERRMGR),
                List.of(Frameworks.PMI, Frameworks.IOF));
        Daemon daemon = new Daemon(node, selector);
        daemon.serve().pin(settings);
        boolean survivable =
                selector.retry(() -> selector.first(Frameworks.ERRMGR).survivesFailures());
        Fleet fleet = new Fleet(
                daemon,
                settings,
                installation,
                survivable,
                terminal::say,
                (index, failure) -> job().lost(index, failure));
        job = new JobRun(daemon, fleet, request, survivable, terminal, finished);
    }

    public JobRun job() {
        return job;
    }
}
