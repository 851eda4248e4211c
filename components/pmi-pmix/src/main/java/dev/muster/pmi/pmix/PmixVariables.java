package dev.muster.pmi.pmix;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.PmixVersion;
import dev.muster.pmi.pmix.loader.LibraryNames;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.pmi.pmix.server.Server;
import java.util.Arrays;
import java.util.List;

/** Gives ranks the variables that libpmix would, with the port of a relay, so that libpmix can start when needed. */
final class PmixVariables {
    /** A client looks for the variable of the newest version that it knows, and packs its messages as that version does. */
    private static final List<String> URI_VARIABLES = List.of(
            "PMIX_SERVER_URI2", "PMIX_SERVER_URI21", "PMIX_SERVER_URI3", "PMIX_SERVER_URI4", "PMIX_SERVER_URI41");

    private final OpenMpiVariables openMpi;
    private final Environment common = new Environment();
    /** The variables that would make a client pack what the server cannot read. */
    private final List<String> tooNew;

    private final int[] localRanks;
    private final List<Integer> nodeRanks;

    PmixVariables(Node node, PmiHost host, PmixFolders folders, List<Integer> nodeRanks, int port) {
        this.nodeRanks = nodeRanks;
        localRanks = host.namespace().map().ranksOn(host.node());
        openMpi = new OpenMpiVariables(host, folders, localRanks.length);
        String uri = Server.SERVER_NAME + "." + node.self().rank() + Server.LOOPBACK + port;
        // The library is not loaded yet, so only the name of one that the user has given can say which it is.
        String file = node.get(Library.FILE);
        PmixVersion series = file.contains("/") ? LibraryNames.seriesOf(file).orElse(null) : null;
        int known = series == null || !series.isBefore(PmixVersion.V4_1)
                ? URI_VARIABLES.size()
                : URI_VARIABLES.indexOf("PMIX_SERVER_URI" + series.major()) + 1;
        for (String name : URI_VARIABLES.subList(0, known)) {
            common.set(name, uri);
        }
        tooNew = URI_VARIABLES.subList(known, URI_VARIABLES.size());
        common.set("PMIX_NAMESPACE", host.namespace().name())
                .set("PMIX_HOSTNAME", host.namespace().nodes().get(host.node()))
                .set("PMIX_VERSION", (series == null ? PmixVersion.OLDEST : series).toString())
                .set("PMIX_SECURITY_MODE", "native")
                .set("PMIX_GDS_MODULE", Server.STORE)
                .set("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
    }

    void set(int rank, Environment environment) {
        MpiConventions.setVariables(environment);
        openMpi.prepare(rank, environment);
        if (!tooNew.isEmpty()) {
            environment.removeIf(tooNew::contains);
        }
        environment
                .setAll(common)
                .set("PMIX_RANK", rank)
                .set("OMPI_COMM_WORLD_NODE_RANK", nodeRanks.get(Arrays.binarySearch(localRanks, rank)));
    }
}
