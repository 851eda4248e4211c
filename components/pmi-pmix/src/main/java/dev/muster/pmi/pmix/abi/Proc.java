package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.List;

/** A {@code pmix_proc_t}. */
public record Proc(String job, int rank) {
    public static final int EVERY_RANK = -2;
    public static final long BYTES = 260;
    private static final int TYPE = 22;
    private static final int RANK_OFFSET = 256;

    public static Proc at(long address) {
        return new Proc(Native.readString(address).toString(), Native.intAt(address + RANK_OFFSET));
    }

    public static List<Proc> listAt(long array, long length) {
        List<Proc> procs = new ArrayList<>();
        for (long i = 0; i < length; i++) {
            procs.add(at(array + i * BYTES));
        }
        return procs;
    }

    /** Returns a {@code pmix_data_array_t} that lasts as long as the memory. */
    public static long copyAsDataArray(List<Proc> procs, Memory memory) {
        long first = memory.allocate(BYTES * procs.size());
        for (int i = 0; i < procs.size(); i++) {
            procs.get(i).writeAt(first + i * BYTES);
        }
        return memory.longs(TYPE, procs.size(), first);
    }

    public long copyTo(Memory memory) {
        long proc = memory.allocate(BYTES);
        writeAt(proc);
        return proc;
    }

    /** Fills zeroed memory. */
    public void writeAt(long address) {
        Bytes.utf8(job).copyTo(Native.at(address, RANK_OFFSET - 1));
        Native.at(address + RANK_OFFSET, 4).putInt(rank);
    }
}
