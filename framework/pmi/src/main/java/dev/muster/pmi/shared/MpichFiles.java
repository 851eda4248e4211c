package dev.muster.pmi.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.TaskMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The shared memory that MPICH 5 names after its key-value space, and leaves behind when it is killed. */
final class MpichFiles {
    private MpichFiles() {}

    /**
     * Returns the files of one node.
     *
     * @param initCount how often the process has initialized MPI, from 1
     */
    static List<Path> of(String spaceName, int initCount, TaskMap map, int node) {
        List<Path> files = new ArrayList<>();
        // MPICH 5.0 hashes the name alone, and its development branch adds the count.
        for (String hashed : List.of(spaceName, spaceName + "-" + initCount)) {
            String suffix = Integer.toHexString(fnv1a(hashed)) + "_" + nodeId(map, node);
            files.add(Path.of("/dev/shm/mpich_shm_" + suffix));
            files.add(Path.of("/dev/shm/mpich_vci_" + suffix));
        }
        return files;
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
