package dev.muster.pmi.pmix;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.helper.HelperProcess;
import dev.muster.pmi.pmix.loader.LibraryCheck;
import dev.muster.pmi.pmix.loader.LibraryChoice;
import dev.muster.pmi.pmix.server.LocalJobs;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.posix.signal.NativeFaults;
import java.util.List;
import java.util.Map;

/** Serves PMIx through a libpmix that is found and loaded when the first rank connects. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmix", priority = 10)
public final class Pmix implements Pmi {
    @Override
    public List<Parameter<?>> parameters() {
        return List.of(
                Library.FILE, Library.ISOLATE, Library.AGGREGATE_HELP, Library.PROCESS_SETS, HelperProcess.JOBS_EACH);
    }

    @Override
    public PmiSession open(Node node, PmiHost host) {
        PmixFolders folders = new PmixFolders(host.scratch());
        LibraryChoice choice = new LibraryChoice(node, host);
        LocalJobs neighbours = new LocalJobs(node, host, choice);
        // Where a fault cannot be caught, only a helper keeps the JVM from reporting it as its own.
        return node.get(Library.ISOLATE) || (!NativeFaults.canBeCaught() && HelperProcess.canStart())
                ? new IsolatedSession(node, host, folders, choice, neighbours)
                : new PmixSession(node, host, folders, choice, neighbours);
    }

    /** Such daemons must outlast a crash in libpmix. */
    @Override
    public Map<String, String> defaultsForLastingDaemons() {
        return Map.of(Library.ISOLATE.name(), "true");
    }

    @Override
    public void examine(Node node) {
        LibraryCheck.examine(node);
    }
}
