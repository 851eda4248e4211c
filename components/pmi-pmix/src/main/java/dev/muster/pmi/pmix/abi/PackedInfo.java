package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;

/** One {@code pmix_info_t} as libpmix packs it, in which form a value of any type can go to another node. */
public final class PackedInfo {
    private static final int INFO = 24;

    /** A {@code pmix_data_buffer_t}: its start, where to pack, where to unpack, its size and the bytes in use. */
    private static final long BUFFER_BYTES = 40;

    private static final long USED_OFFSET = 32;

    private PackedInfo() {}

    public static Bytes pack(Library library, long info) {
        try (Memory memory = new Memory()) {
            long buffer = memory.allocate(BUFFER_BYTES);
            try {
                library.require("PMIx_Data_pack", 0, buffer, info, 1, INFO);
                return Native.read(Native.longAt(buffer), Math.toIntExact(Native.longAt(buffer + USED_OFFSET)));
            } finally {
                Libc.FREE.call(Native.longAt(buffer));
            }
        }
    }

    /** Fills a zeroed info. The caller has libpmix free what it then points to. */
    public static void unpack(Library library, Bytes packed, long info) {
        try (Memory memory = new Memory()) {
            long start = memory.string(packed);
            long buffer = memory.longs(start, start + packed.length(), start, packed.length(), packed.length());
            library.require("PMIx_Data_unpack", 0, buffer, info, memory.integer(1), INFO);
        }
    }
}
