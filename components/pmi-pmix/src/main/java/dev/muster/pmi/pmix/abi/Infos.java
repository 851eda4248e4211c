package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.List;
import java.util.function.LongConsumer;

/** Builds an array of {@code pmix_info_t}. libpmix lays it out, so this holds for all of its versions. */
public final class Infos {
    private static final int BOOL = 1;
    private static final int STRING = 3;
    private static final int SIZE = 4;
    private static final int BYTE_OBJECT = 27;
    private static final int UINT16 = 13;
    private static final int UINT32 = 14;
    private static final int UINT64 = 15;
    private static final int PROC = 22;
    private static final int DATA_ARRAY = 39;
    private static final int PROC_RANK = 40;
    private static final int DEVICE_TYPES = 57;

    /** Takes the array and its length, which last until it returns. */
    public interface User {
        void use(long array, long length);
    }

    private final Library library;
    private final long list;

    public Infos(Library library) {
        this.library = library;
        list = library.call("PMIx_Info_list_start");
    }

    public Infos flag(String key, boolean value) {
        return number(key, value ? 1 : 0, BOOL);
    }

    public Infos uint16(String key, int value) {
        return number(key, value, UINT16);
    }

    public Infos uint32(String key, int value) {
        return number(key, value, UINT32);
    }

    public Infos rank(String key, int value) {
        return number(key, value, PROC_RANK);
    }

    public Infos uint64(String key, long value) {
        return number(key, value, UINT64);
    }

    Infos deviceTypes(String key, long bits) {
        return number(key, bits, DEVICE_TYPES);
    }

    public Infos text(String key, String value) {
        return text(key, Bytes.utf8(value));
    }

    public Infos text(String key, Bytes value) {
        try (Memory memory = new Memory()) {
            return add(key, memory.string(value), STRING);
        }
    }

    public Infos proc(String key, Proc value) {
        try (Memory memory = new Memory()) {
            return add(key, value.copyTo(memory), PROC);
        }
    }

    public Infos procs(String key, List<Proc> values) {
        try (Memory memory = new Memory()) {
            return array(key, Proc.copyAsDataArray(values, memory));
        }
    }

    /** Copies a {@code pmix_data_array_t}. */
    Infos array(String key, long array) {
        return add(key, array, DATA_ARRAY);
    }

    /** Uses up the inner list. */
    public Infos nested(String key, Infos inner) {
        inner.consume(array -> add(key, array, DATA_ARRAY));
        return this;
    }

    /** Uses up this list. */
    public void passTo(User user) {
        consume(array -> user.use(Native.longAt(array + 16), Native.longAt(array + 8)));
    }

    public Infos size(String key, long value) {
        return number(key, value, SIZE);
    }

    public Infos bytes(String key, Bytes value) {
        try (Memory memory = new Memory()) {
            return add(key, memory.longs(memory.string(value), value.length()), BYTE_OBJECT);
        }
    }

    /** Uses up this list. The array lasts until the returned task is run. */
    public Runnable lendTo(User user) {
        Memory memory = new Memory();
        long array = memory.allocate(24);
        moveTo(array);
        user.use(Native.longAt(array + 16), Native.longAt(array + 8));
        return () -> {
            library.call("PMIx_Data_array_destruct", array);
            memory.close();
        };
    }

    /** Both supported processors are little-endian, so a narrower number is the start of a wider one. */
    private Infos number(String key, long value, int type) {
        try (Memory memory = new Memory()) {
            return add(key, memory.longs(value), type);
        }
    }

    private Infos add(String key, long value, int type) {
        try (Memory memory = new Memory()) {
            library.require("PMIx_Info_list_add", list, memory.string(key), value, type);
            return this;
        }
    }

    /** Lends the list as a {@code pmix_data_array_t}: a type, a length and a pointer, in eight bytes each. */
    private void consume(LongConsumer user) {
        try (Memory memory = new Memory()) {
            long array = memory.allocate(24);
            moveTo(array);
            try {
                user.accept(array);
            } finally {
                library.call("PMIx_Data_array_destruct", array);
            }
        }
    }

    /** The list goes at once, so that a large job's keys are not held three times while libpmix copies them. */
    private void moveTo(long array) {
        try {
            library.require("PMIx_Info_list_convert", list, array);
        } finally {
            library.call("PMIx_Info_list_release", list);
        }
    }
}
