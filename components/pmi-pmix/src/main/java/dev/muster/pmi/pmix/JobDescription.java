package dev.muster.pmi.pmix;

import dev.muster.core.Namespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** All that libpmix is told of a job on one node. It is immutable, since another thread reads it. */
record JobDescription(Namespace namespace, int node, int daemon, boolean oversubscribed, Path folder) {
    String hostName() {
        return namespace.nodes().get(node);
    }

    int[] localRanks() {
        return namespace.map().ranksOn(node);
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
                .text("pmix.pmap", ranksByNode.toString())
                .flag("pmix.ndosub", oversubscribed)
                .text("pmix.tmpdir", Folders.ofRanks(folder).toString())
                .text("pmix.nsdir", Folders.ofRanks(folder).toString())
                .flag("pmix.tdir.rmclean", true);
        int[] placed = new int[namespace.nodes().size()];
        for (int rank = 0; rank < namespace.size(); rank++) {
            int nodeOfRank = namespace.map().nodeOf(rank);
            int localRank = placed[nodeOfRank]++;
            // Once it is given anything about a rank, libpmix no longer derives the rest from the maps.
            infos.nested(
                    "pmix.pdata",
                    new Infos(library)
                            .rank("pmix.rank", rank)
                            .uint32("pmix.appnum", namespace.programOf(rank))
                            .uint16("pmix.lrank", localRank)
                            .uint16("pmix.nrank", localRank)
                            .uint32("pmix.nodeid", nodeOfRank)
                            .text("pmix.hname", namespace.hostOf(rank)));
        }
        return infos;
    }
}
