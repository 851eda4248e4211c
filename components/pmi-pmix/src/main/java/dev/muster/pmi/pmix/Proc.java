package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.List;

/** A {@code pmix_proc_t}. */
record Proc(String job, int rank) {
    static final int EVERY_RANK = -2;
    static final long BYTES = 260;
    private static final int RANK_OFFSET = 256;

    static Proc at(long address) {
        return new Proc(Native.readString(address).toString(), Native.intAt(address + RANK_OFFSET));
    }

    static List<Proc> listAt(long array, long length) {
        List<Proc> procs = new ArrayList<>();
        for (long i = 0; i < length; i++) {
            procs.add(at(array + i * BYTES));
        }
        return procs;
    }

    long copyTo(Memory memory) {
        long proc = memory.allocate(BYTES);
        Bytes.utf8(job).copyTo(Native.at(proc, RANK_OFFSET - 1));
        Native.at(proc + RANK_OFFSET, 4).putInt(rank);
        return proc;
    }
}
