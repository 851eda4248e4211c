package dev.muster.posix.process;

import dev.muster.core.Bytes;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.BitSet;

/** The processors that a thread may use. A child inherits those of the thread that starts it. */
public final class Cpus {
    private static final int MASK_BYTES = 1024;

    private Cpus() {}

    /** The hardware threads that the cpuset and the calling thread's affinity allow. */
    public static BitSet allowed() {
        try (Memory memory = new Memory()) {
            long mask = memory.allocate(MASK_BYTES);
            Libc.SCHED_GETAFFINITY.require(0, MASK_BYTES, mask);
            return BitSet.valueOf(Native.read(mask, MASK_BYTES).asBuffer());
        }
    }

    /** Confines the calling thread to these. */
    public static void allow(BitSet cpus) {
        try (Memory memory = new Memory()) {
            long mask = memory.allocate(MASK_BYTES);
            Native.write(mask, Bytes.wrap(cpus.toByteArray()));
            Libc.SCHED_SETAFFINITY.require(0, MASK_BYTES, mask);
        }
    }
}
