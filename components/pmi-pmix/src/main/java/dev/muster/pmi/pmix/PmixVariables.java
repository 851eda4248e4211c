package dev.muster.pmi.pmix;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.pmi.pmix.server.Server;
import java.util.Arrays;
import java.util.List;

/** Gives ranks the variables that libpmix would, with the port of a relay, so that libpmix can start when needed. */
final class PmixVariables {
    /** A client looks for the variable of the newest version that it knows. */
    private static final List<String> URI_VARIABLES = List.of(
            "PMIX_SERVER_URI2", "PMIX_SERVER_URI21", "PMIX_SERVER_URI3", "PMIX_SERVER_URI4", "PMIX_SERVER_URI41");

    private final OpenMpiVariables openMpi;
    private final Environment common = new Environment();
    private final int[] localRanks;
    private final List<Integer> nodeRanks;

    PmixVariables(Node node, PmiHost host, PmixFolders folders, List<Integer> nodeRanks, int port) {
        this.nodeRanks = nodeRanks;
        localRanks = host.namespace().map().ranksOn(host.node());
        openMpi = new OpenMpiVariables(host, folders, localRanks.length);
        String uri = Server.SERVER_NAME + "." + node.self().rank() + Server.LOOPBACK + port;
        for (String name : URI_VARIABLES) {
            common.set(name, uri);
        }
        common.set("PMIX_NAMESPACE", host.namespace().name())
                .set("PMIX_HOSTNAME", host.namespace().nodes().get(host.node()))
                // The library is not loaded yet, so this is the oldest that it may be.
                .set("PMIX_VERSION", "4.2.0")
                .set("PMIX_SECURITY_MODE", "native")
                .set("PMIX_GDS_MODULE", Server.STORE)
                .set("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
    }

    void set(int rank, Environment environment) {
        MpiConventions.setVariables(environment);
        openMpi.prepare(rank, environment);
        environment
                .setAll(common)
                .set("PMIX_RANK", rank)
                .set("OMPI_COMM_WORLD_NODE_RANK", nodeRanks.get(Arrays.binarySearch(localRanks, rank)));
    }
}
