package dev.muster.pmi.pmix.server;

import dev.muster.core.Namespace;
import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** All that libpmix is told of a job on one node. It is immutable, since another thread reads it. */
record JobDescription(Namespace namespace, Optional<Here> here) {
    /** What only a job with ranks on this node has. The node ranks are those of its local ranks. */
    record Here(
            int node,
            String hostName,
            int daemon,
            List<Integer> nodeRanks,
            boolean oversubscribed,
            Optional<Proc> parent,
            Path folder,
            Path serverFolder) {}

    int[] localRanks() {
        return here.isPresent() ? namespace.map().ranksOn(here.get().node()) : new int[0];
    }

    Infos toInfos(Library library) {
        List<StringJoiner> ranksOfNodes = new ArrayList<>();
        namespace.nodes().forEach(_ -> ranksOfNodes.add(new StringJoiner(",")));
        for (int rank = 0; rank < namespace.size(); rank++) {
            ranksOfNodes.get(namespace.map().nodeOf(rank)).add(Integer.toString(rank));
        }
        StringJoiner ranksByNode = new StringJoiner(";");
        ranksOfNodes.forEach(ranks -> ranksByNode.add(ranks.toString()));
        Infos infos = new Infos(library)
                .text("pmix.jobid", namespace.name())
                .uint32("pmix.job.size", namespace.size())
                .uint32("pmix.univ.size", namespace.universeSize())
                .uint32("pmix.max.size", namespace.universeSize())
                .uint32("pmix.job.napps", namespace.programSizes().size())
                .text("pmix.nmap", String.join(",", namespace.nodes()))
                .text("pmix.pmap", ranksByNode.toString());
        if (here.isPresent()) {
            String folder = PmixFolders.ofRanks(here.get().folder()).toString();
            infos.flag("pmix.ndosub", here.get().oversubscribed())
                    .text("pmix.tmpdir", folder)
                    .text("pmix.nsdir", folder)
                    .flag("pmix.tdir.rmclean", true);
            here.get()
                    .parent()
                    .ifPresent(parent -> infos.flag("pmix.spawned", true).proc("pmix.parent", parent));
        }
        int[] placed = new int[namespace.nodes().size()];
        for (int rank = 0; rank < namespace.size(); rank++) {
            int nodeOfRank = namespace.map().nodeOf(rank);
            int localRank = placed[nodeOfRank]++;
            // Only its own node knows a rank's node rank, and only there does it matter.
            int nodeRank = here.isPresent() && here.get().node() == nodeOfRank
                    ? here.get().nodeRanks().get(localRank)
                    : localRank;
            // Once it is given anything about a rank, libpmix no longer derives the rest from the maps.
            infos.nested(
                    "pmix.pdata",
                    new Infos(library)
                            .rank("pmix.rank", rank)
                            .uint32("pmix.appnum", namespace.programOf(rank))
                            .uint16("pmix.lrank", localRank)
                            .uint16("pmix.nrank", nodeRank)
                            .uint32("pmix.nodeid", nodeOfRank)
                            .text("pmix.hname", namespace.hostOf(rank)));
        }
        return infos;
    }
}
