package dev.muster.pmi.pmi1;

import dev.muster.core.Environment;
import dev.muster.core.TaskMap;
import dev.muster.pmi.MpiConventions;
import dev.muster.pmi.PmiHost;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables and keys that MPICH and its descendants get from their own launcher. */
final class HydraConventions {
    static final String MEMORY_KINDS_KEY = "PMI_mpi_memory_alloc_kinds";

    /** MPICH 4 takes the longest name and key, and 30 more, off the limit, and crashes on a longer value. */
    private static final int MPICH_VALUE_BYTES =
            MpiConventions.MAX_VALUE_BYTES - 256 - MpiConventions.MAX_KEY_BYTES - 30;

    /** The mapping of so few ranks fits, however they are placed. */
    private static final int FEW_RANKS = 32;

    private final PmiHost host;
    private final TaskMap map;
    private final String memoryKinds;
    private final int[] localRanks;
    private final boolean shortened;
    private @Nullable String mappingForMpich;

    HydraConventions(PmiHost host, String memoryKinds) {
        this.host = host;
        this.memoryKinds = memoryKinds;
        map = host.namespace().map();
        localRanks = map.ranksOn(host.node());
        shortened = map.size() > FEW_RANKS && !MpiConventions.fitsEveryRound(map, MPICH_VALUE_BYTES);
    }

    void setVariables(int rank, Environment environment) {
        environment
                .set("MPI_LOCALNRANKS", localRanks.length)
                .set("MPI_LOCALRANKID", Arrays.binarySearch(localRanks, rank));
        // MPICH 5 listens on the interface of this name, where other hosts would not reach "localhost".
        String name = environment
                .text("MPIR_CVAR_CH3_INTERFACE_HOSTNAME")
                .orElse(host.namespace().nodes().get(host.node()));
        if (localRanks.length == map.size() || !(name.equals("localhost") || name.startsWith("127."))) {
            environment.setIfAbsent("PMI_HOSTNAME", name);
        }
        if (shortened) {
            // Intel MPI would misread one round that repeats. This has it compare host names.
            environment.setIfAbsent("I_MPI_NODEMAP_ALGORITHM", "pmi_alltoall");
        }
    }

    Map<String, String> initialValues() {
        Map<String, String> values = new HashMap<>();
        values.put(MpiConventions.PROCESS_MAPPING, MpiConventions.processMapping(map, MpiConventions.MAX_VALUE_BYTES));
        values.put("universeSize", Integer.toString(host.namespace().universeSize()));
        if (!memoryKinds.isEmpty()) {
            values.put(MEMORY_KINDS_KEY, memoryKinds);
        }
        return values;
    }

    /** Returns null in place of the empty value that means unknown, on which MPICH 4 fails. */
    @Nullable
    String mappingForMpich() {
        if (mappingForMpich == null) {
            mappingForMpich = MpiConventions.processMapping(map, MPICH_VALUE_BYTES);
        }
        return mappingForMpich.isEmpty() ? null : mappingForMpich;
    }
}
