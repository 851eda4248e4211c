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

    public long copyTo(Memory memory) {
        long proc = memory.allocate(BYTES);
        Bytes.utf8(job).copyTo(Native.at(proc, RANK_OFFSET - 1));
        Native.at(proc + RANK_OFFSET, 4).putInt(rank);
        return proc;
    }
}
