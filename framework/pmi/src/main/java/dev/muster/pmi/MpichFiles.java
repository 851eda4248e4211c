package dev.muster.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.TaskMap;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;

/** The shared memory that MPICH 5 names after its key-value space, and leaves behind when it is killed. */
final class MpichFiles {
    private final PmiHost host;
    private final String spaceName;
    private int mostInits;

    MpichFiles(PmiHost host, String spaceName) {
        this.host = host;
        this.spaceName = spaceName;
    }

    /** Takes how often a process has initialized MPI, from 1. */
    void removeAtEnd(int initCount) {
        if (initCount <= mostInits) {
            return;
        }
        mostInits = initCount;
        // MPICH 5.0 hashes the name alone, and its development branch adds the count.
        for (String hashed : List.of(spaceName, spaceName + "-" + initCount)) {
            String suffix = Integer.toHexString(fnv1a(hashed)) + "_"
                    + nodeId(host.namespace().map(), host.node());
            host.scratch().removeAtEnd(Path.of("/dev/shm/mpich_shm_" + suffix));
            host.scratch().removeAtEnd(Path.of("/dev/shm/mpich_vci_" + suffix));
        }
    }

    private static int fnv1a(String text) {
        int hash = 0x811C9DC5;
        for (byte next : text.getBytes(UTF_8)) {
            hash = (hash ^ Byte.toUnsignedInt(next)) * 0x01000193;
        }
        return hash;
    }

    /** MPICH numbers the nodes in the order of their lowest ranks. */
    private static int nodeId(TaskMap map, int node) {
        BitSet earlier = new BitSet();
        for (int rank = 0; map.nodeOf(rank) != node; rank++) {
            earlier.set(map.nodeOf(rank));
        }
        return earlier.cardinality();
    }
}
