package dev.muster.posix.process;

import dev.muster.core.Bytes;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Platform;
import java.util.BitSet;

/** The NUMA nodes that a thread's new pages come from. A child inherits the policy of the thread that starts it. */
public record NumaPolicy(int mode, BitSet nodes) {
    public static final int PREFERRED = 1;
    public static final int BIND = 2;
    public static final int INTERLEAVE = 3;

    /** Linux has it since 5.15. */
    public static final int PREFERRED_MANY = 5;

    private static final int SYS_SET_MEMPOLICY = Platform.X86_64 ? 238 : 237;
    private static final int SYS_GET_MEMPOLICY = Platform.X86_64 ? 239 : 236;

    /** The most that a kernel can be built for. */
    public static final int MAX_NODES = 1024;

    private static final int MASK_BYTES = MAX_NODES / Byte.SIZE;

    /** Returns that of the calling thread. */
    public static NumaPolicy current() {
        try (Memory memory = new Memory()) {
            long mode = memory.integer(0);
            long mask = memory.allocate(MASK_BYTES);
            Libc.SYSCALL.require(SYS_GET_MEMPOLICY, mode, mask, MAX_NODES + 1, 0, 0);
            return new NumaPolicy(
                    Native.intAt(mode),
                    BitSet.valueOf(Native.read(mask, MASK_BYTES).asBuffer()));
        }
    }

    /** Gives it to the calling thread. The kernel drops nodes that may not be used, as long as one is left. */
    public void apply() {
        try (Memory memory = new Memory()) {
            long mask = memory.allocate(MASK_BYTES);
            Native.write(mask, Bytes.wrap(nodes.get(0, MAX_NODES).toByteArray()));
            Libc.SYSCALL.require(SYS_SET_MEMPOLICY, mode, mask, MAX_NODES + 1);
        }
    }
}
