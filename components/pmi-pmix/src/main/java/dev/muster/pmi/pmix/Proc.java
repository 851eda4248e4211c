package dev.muster.pmi.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.muster.posix.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A {@code pmix_proc_t}. */
record Proc(String job, int rank) {
    static final int EVERY_RANK = -2;
    static final long BYTES = 260;
    private static final int RANK_OFFSET = 256;

    static Proc at(long address) {
        return new Proc(Native.readString(address).toString(), Native.MEMORY.get(JAVA_INT, address + RANK_OFFSET));
    }

    static List<Proc> listAt(long array, long length) {
        List<Proc> procs = new ArrayList<>();
        for (long i = 0; i < length; i++) {
            procs.add(at(array + i * BYTES));
        }
        return procs;
    }

    long copyTo(Arena arena) {
        MemorySegment proc = arena.allocate(BYTES, 4);
        proc.asSlice(0, RANK_OFFSET).setString(0, job);
        proc.set(JAVA_INT, RANK_OFFSET, rank);
        return proc.address();
    }
}
