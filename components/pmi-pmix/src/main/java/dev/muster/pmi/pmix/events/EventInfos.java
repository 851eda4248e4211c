package dev.muster.pmi.pmix.events;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.PackedInfo;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.Callbacks;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The array of {@code pmix_info_t} of one event for local ranks. The static methods read one that libpmix passed. */
final class EventInfos {

    private static final long VALUE_OFFSET = 520;
    private static final long DATA_OFFSET = 528;
    private static final String TARGETS = "pmix.evrange";

    private static final int BOOL = 1;
    private static final int STRING = 3;
    private static final int INT = 6;
    private static final int PROC = 22;
    private static final int INFO = 24;
    private static final int DATA_ARRAY = 39;

    /** Those that libpmix has not finished with, by the address of their arrays. Version 6 copies nothing at first. */
    private static final Map<Long, EventInfos> LENT = new ConcurrentHashMap<>();

    /** A {@code pmix_op_cbfunc_t}: (status, that address). */
    private static final long DELIVERED = Callbacks.stub(a -> {
        release(a[1]);
        return Library.SUCCESS;
    });

    private final Library library;
    private final Memory memory = new Memory();
    private final long array;
    private long count;

    /** Has room for that many infos, and for the targets. */
    EventInfos(Library library, int capacity) {
        this.library = library;
        // libpmix frees it, with all that it points to.
        array = Libc.CALLOC.call(capacity + 1L, Directives.INFO_BYTES);
        if (array == 0) {
            throw new Errno("calloc", Errno.ENOMEM);
        }
    }

    static boolean listsTargets(long info) {
        return Native.readString(info).toLatin1().equals(TARGETS);
    }

    /** The value may be one process or an array of them. Any other holds none. */
    static List<Proc> procsIn(long info) {
        int type = Native.at(info + VALUE_OFFSET, 2).getShort();
        long data = Native.longAt(info + DATA_OFFSET);
        if (type == PROC && data != 0) {
            return List.of(Proc.at(data));
        }
        return type == DATA_ARRAY && data != 0 && Native.at(data, 2).getShort() == PROC
                ? Proc.listAt(Native.longAt(data + 16), Native.longAt(data + 8))
                : List.of();
    }

    void unpack(Bytes packed) {
        PackedInfo.unpack(library, packed, next());
    }

    void flag(String key) {
        load(key, memory.integer(1), BOOL);
    }

    void integer(String key, int value) {
        load(key, memory.integer(value), INT);
    }

    void text(String key, String value) {
        load(key, memory.string(value), STRING);
    }

    void proc(String key, Proc value) {
        load(key, value.copyTo(memory), PROC);
    }

    /** Uses up the infos. The range is always a list, since libpmix gives an event of any other to all of its jobs. */
    void deliver(int code, Proc source, List<Proc> targets) {
        load(TARGETS, Proc.copyAsDataArray(targets, memory), DATA_ARRAY);
        long sender = source.copyTo(memory);
        LENT.put(array, this);
        // With a callback it does not block.
        library.require("PMIx_Notify_event", code, sender, Event.RANGE_CUSTOM, array, count, DELIVERED, array);
    }

    private static void release(long array) {
        EventInfos infos = LENT.remove(array);
        if (infos != null) {
            infos.library.call("PMIx_Data_array_destruct", infos.memory.longs(INFO, infos.count, array));
            infos.memory.close();
        }
    }

    private void load(String key, long value, int type) {
        library.require("PMIx_Info_load", next(), memory.string(key), value, type);
    }

    private long next() {
        return array + count++ * Directives.INFO_BYTES;
    }
}
