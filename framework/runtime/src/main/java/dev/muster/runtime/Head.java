package dev.muster.runtime;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.mca.Catalog;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import java.util.List;
import java.util.function.IntConsumer;

/** The process in which a run begins: a daemon that also starts the others, and runs a job on them. */
public final class Head {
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
        JobContext context = new JobContext(node, selector, settings);
        context.chooseFor(request);
        Daemon daemon = new Daemon(node, selector);
        daemon.serve().pin(settings);
        Venue venue = new Venue(daemon, settings, installation, context.survivesFailures(), false, terminal::say);
        job = new JobRun(venue, context, request, null, null, terminal, finished);
    }

    /** Gets ready, in one step, the components that a job on this machine needs. */
    public static void prepareForRanks(Catalog catalog, Settings settings, Environment environment) {
        Selector.prepare(
                catalog,
                settings,
                environment,
                List.of(Frameworks.RAS, Frameworks.RMAPS, Frameworks.ODLS, Frameworks.ERRMGR, Frameworks.IOF),
                List.of(Frameworks.PMI));
    }

    /** The same for those that it takes to start daemons. */
    public static void prepareForDaemons(Catalog catalog, Settings settings, Environment environment) {
        Selector.prepare(
                catalog,
                settings,
                environment,
                List.of(
                        Frameworks.RAS,
                        Frameworks.RMAPS,
                        Frameworks.ERRMGR,
                        Frameworks.OOB,
                        Frameworks.PLM,
                        Frameworks.ROUTED),
                List.of(Frameworks.SENSOR));
    }

    public JobRun job() {
        return job;
    }
}
