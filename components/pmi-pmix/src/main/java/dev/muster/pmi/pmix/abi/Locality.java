package dev.muster.pmi.pmix.abi;

import dev.muster.core.Ranges;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says where a node's bound ranks are, in the topology that libpmix's server has discovered and shares with them. */
public final class Locality {
    private static final int DEVICE_DISTANCE = 54;
    /** GPUs, network interfaces and OpenFabrics adapters. */
    private static final int DEVICE_TYPES = 0x02 | 0x04 | 0x08;

    private static final long OWN_TOPOLOGY = 0;
    private static final String PACKAGES = "SK";

    private final Library library;
    private final Map<String, Integer> ranksOfPackages = new HashMap<>();
    private @Nullable KernelLocality kernel;

    public Locality(Library library) {
        this.library = library;
    }

    /** Adds the keys of a bound rank, as far as the topology has the answers. Ranks must come in their order. */
    public void describe(Ranges cpus, Infos rank) {
        rank.text("pmix.cpuset", cpus.toString());
        if (!library.has("PMIx_Parse_cpuset_string")) {
            if (kernel == null) {
                kernel = new KernelLocality("/sys/devices/system/cpu");
            }
            addParts(kernel.of(cpus), rank);
            return;
        }
        try (Memory memory = new Memory()) {
            long cpuset = memory.allocate(16);
            library.require("PMIx_Parse_cpuset_string", memory.string("hwloc:" + cpus), cpuset);
            try {
                addParts(cpuset, rank, memory);
                if (library.has("PMIx_Data_array_destruct")) {
                    addDistances(cpuset, rank, memory);
                }
            } finally {
                destruct(cpuset);
            }
        }
    }

    /** A {@code pmix_cpuset_t} is the name of its source and a bitmap. */
    private void destruct(long cpuset) {
        if (library.has("PMIx_Cpuset_destruct")) {
            library.call("PMIx_Cpuset_destruct", cpuset);
        } else if (library.has("hwloc_bitmap_free")) {
            Libc.FREE.call(Native.longAt(cpuset));
            library.call("hwloc_bitmap_free", Native.longAt(cpuset + 8));
        }
    }

    /** The string names the parts that the rank has a share of, as in {@code SK0:L30:L21:L11:CR1:HT2-3:NM0}. */
    private void addParts(long cpuset, Infos rank, Memory memory) {
        long result = memory.allocate(8);
        int status = (int) library.call("PMIx_server_generate_locality_string", cpuset, result);
        if (status != Library.SUCCESS || Native.longAt(result) == 0) {
            return;
        }
        String parts = Native.readString(Native.longAt(result)).toString();
        Libc.FREE.call(Native.longAt(result));
        addParts(parts, rank);
    }

    private void addParts(String parts, Infos rank) {
        rank.text("pmix.locstr", parts);
        for (String part : parts.split(":", -1)) {
            if (part.startsWith(PACKAGES)) {
                rank.uint16("pmix.pkgrank", ranksOfPackages.merge(part, 1, Integer::sum) - 1);
            }
        }
    }

    /** libpmix has none to give if the node lacks devices, or the rank spans packages. */
    private void addDistances(long cpuset, Infos rank, Memory memory) {
        long array = memory.longs(DEVICE_DISTANCE, 0, 0);
        new Infos(library).deviceTypes("pmix.dev.type", DEVICE_TYPES).passTo((infos, count) -> {
            int status = (int)
                    library.call("PMIx_Compute_distances", OWN_TOPOLOGY, cpuset, infos, count, array + 16, array + 8);
            if (status == Library.SUCCESS && Native.longAt(array + 16) != 0) {
                try {
                    rank.array("pmix.dev.dist", array);
                } finally {
                    library.call("PMIx_Data_array_destruct", array);
                }
            }
        });
    }
}
