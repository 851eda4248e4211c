package dev.muster.pmi.pmix;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.helper.HelperProcess;
import dev.muster.pmi.pmix.server.LocalJobs;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.posix.NativeFaults;
import java.util.List;

/** Serves PMIx through the system's libpmix, which is loaded when the first rank connects. */
@Provides(framework = Pmi.FRAMEWORK, name = "pmix", priority = 10)
public final class Pmix implements Pmi {
    @Override
    public List<Parameter<?>> parameters() {
        return List.of(
                Library.FILE, Library.ISOLATE, Library.AGGREGATE_HELP, Library.PROCESS_SETS, HelperProcess.JOBS_EACH);
    }

    @Override
    public PmiSession open(Node node, PmiHost host) {
        // Where a fault cannot be caught, only a helper keeps the JVM from reporting it as its own.
        return node.get(Library.ISOLATE) || (!NativeFaults.canBeCaught() && HelperProcess.canStart())
                ? new IsolatedSession(node, host)
                : new PmixSession(node, host, new PmixFolders(host.scratch()), new LocalJobs(node, host));
    }

    @Override
    public void examine(Node node) {
        Library _ = new Library(node.get(Library.FILE));
    }
}
