package dev.muster.pmi.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.muster.posix.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Builds an array of {@code pmix_info_t}. libpmix lays it out, so this holds for all of its versions. */
final class Infos {
    private static final int BOOL = 1;
    private static final int STRING = 3;
    private static final int UINT16 = 13;
    private static final int UINT32 = 14;
    private static final int PROC = 22;
    private static final int DATA_ARRAY = 39;
    private static final int PROC_RANK = 40;

    /** Takes the array and its length, which last until it returns. */
    interface User {
        void use(long array, long length);
    }

    private final Library library;
    private final long list;

    Infos(Library library) {
        this.library = library;
        list = library.call("PMIx_Info_list_start");
    }

    Infos flag(String key, boolean value) {
        return number(key, value ? 1 : 0, BOOL);
    }

    Infos uint16(String key, int value) {
        return number(key, value, UINT16);
    }

    Infos uint32(String key, int value) {
        return number(key, value, UINT32);
    }

    Infos rank(String key, int value) {
        return number(key, value, PROC_RANK);
    }

    Infos text(String key, String value) {
        try (Arena arena = Arena.ofConfined()) {
            return add(key, Native.string(arena, value), STRING);
        }
    }

    Infos proc(String key, Proc value) {
        try (Arena arena = Arena.ofConfined()) {
            return add(key, value.copyTo(arena), PROC);
        }
    }

    /** Uses up the inner list. */
    Infos nested(String key, Infos inner) {
        inner.consume(array -> add(key, array.address(), DATA_ARRAY));
        return this;
    }

    /** Uses up this list. */
    void passTo(User user) {
        consume(array -> user.use(array.get(JAVA_LONG, 16), array.get(JAVA_LONG, 8)));
    }

    /** Both supported processors are little-endian, so a narrower number is the start of a wider one. */
    private Infos number(String key, int value, int type) {
        try (Arena arena = Arena.ofConfined()) {
            return add(key, arena.allocateFrom(JAVA_INT, value).address(), type);
        }
    }

    private Infos add(String key, long value, int type) {
        try (Arena arena = Arena.ofConfined()) {
            library.require("PMIx_Info_list_add", list, Native.string(arena, key), value, type);
            return this;
        }
    }

    /** Lends the list as a {@code pmix_data_array_t}: a type, a length and a pointer, in eight bytes each. */
    private void consume(Consumer<MemorySegment> user) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment array = arena.allocate(24, 8);
            library.require("PMIx_Info_list_convert", list, array.address());
            try {
                user.accept(array);
            } finally {
                library.call("PMIx_Data_array_destruct", array.address());
            }
        } finally {
            library.call("PMIx_Info_list_release", list);
        }
    }
}
