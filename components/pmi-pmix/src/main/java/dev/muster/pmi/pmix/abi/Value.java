package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A {@code pmix_value_t} that holds a string, a byte object or a number. */
public record Value(int type, Bytes data) {

    private static final int BOOL = 1;
    private static final int STRING = 3;
    private static final int PROC = 22;
    private static final int INFO = 24;
    private static final int DATA_ARRAY = 39;
    private static final int BYTE_OBJECT = 27;
    private static final int LAST_NUMBER = 17;
    private static final int PERSISTENCE = 30;
    private static final int DATA_RANGE = 33;
    private static final long DATA_OFFSET = 8;

    /** Copies one that libpmix passed, or returns null if it is of another kind. */
    public static @Nullable Value at(long address) {
        int type = Native.at(address, 2).getShort();
        long data = address + DATA_OFFSET;
        if (type == STRING || type == BYTE_OBJECT) {
            long start = Native.longAt(data);
            if (start == 0) {
                return new Value(type, Bytes.EMPTY);
            }
            return new Value(
                    type,
                    type == STRING
                            ? Native.readString(start)
                            : Native.read(start, Math.toIntExact(Native.longAt(data + 8))));
        }
        return type <= LAST_NUMBER || type == PERSISTENCE || type == DATA_RANGE
                ? new Value(type, Native.read(data, Long.BYTES))
                : null;
    }

    /** Frees what a value that libpmix has filled points to. Before 4.2 that is a macro, of which this does the common kinds. */
    static void destruct(Library library, long address) {
        if (library.has("PMIx_Value_destruct")) {
            library.call("PMIx_Value_destruct", address);
            return;
        }
        int type = Native.at(address, 2).getShort();
        long data = Native.longAt(address + DATA_OFFSET);
        if (type == DATA_ARRAY && data != 0) {
            long first = Native.longAt(data + 16);
            for (long i = 0; Native.at(data, 2).getShort() == INFO && i < Native.longAt(data + 8); i++) {
                destruct(library, first + i * Directives.INFO_BYTES + Directives.VALUE_OFFSET);
            }
            Libc.FREE.call(first);
        }
        if (type == STRING || type == BYTE_OBJECT || type == PROC || type == DATA_ARRAY) {
            Libc.FREE.call(data);
        }
    }

    public static Value read(WireReader in) {
        return new Value(in.integer(), in.bytes());
    }

    public void write(WireWriter out) {
        out.number(type).bytes(data);
    }

    /** Fills zeroed memory, with pointers that last as long as the memory. */
    public void copyTo(long address, Memory memory) {
        Native.at(address, 2).putShort((short) type);
        if (type == STRING || type == BYTE_OBJECT) {
            Native.at(address + DATA_OFFSET, 8).putLong(memory.string(data));
            Native.at(address + DATA_OFFSET + 8, 8).putLong(data.length());
        } else {
            Native.write(address + DATA_OFFSET, data);
        }
    }

    /** As PMIx has it, a flag that is given with no value is set. */
    public boolean isTrue() {
        return type != BOOL || data.at(0) != 0;
    }

    /** Whether it is this one-byte constant, such as a range or a persistence. */
    public boolean is(int constant) {
        return !data.isEmpty() && data.at(0) == constant;
    }

    /** The value as a C {@code int}. */
    public int integer() {
        return data.length() < Integer.BYTES
                ? 0
                : data.asBuffer().order(ByteOrder.nativeOrder()).getInt();
    }
}
