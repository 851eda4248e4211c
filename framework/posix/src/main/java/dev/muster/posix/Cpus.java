package dev.muster.posix;

import dev.muster.core.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** The processors that this process may use. */
public final class Cpus {
    private static final String SYSFS = "/sys/devices/system/cpu/cpu";

    private Cpus() {}

    /** The hardware threads that the cpuset and the affinity mask allow. */
    public static BitSet allowed() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(1024, 8);
            Libc.SCHED_GETAFFINITY.require(0, mask.byteSize(), mask.address());
            return BitSet.valueOf(
                    Native.read(mask.address(), (int) mask.byteSize()).asBuffer());
        }
    }

    /** The cores that have an allowed hardware thread. */
    public static int allowedCores() {
        Set<String> cores = new HashSet<>();
        BitSet allowed = allowed();
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            Bytes siblings = Processes.read(SYSFS + cpu + "/topology/thread_siblings_list");
            cores.add(siblings.isEmpty() ? Integer.toString(cpu) : siblings.toString());
        }
        return cores.size();
    }
}
