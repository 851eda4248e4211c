package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds an array of {@code pmix_info_t}. It is laid out here, since libpmix has functions for that only from 4.2 on. */
public final class Infos {
    private static final int BOOL = 1;
    private static final int STRING = 3;
    private static final int SIZE = 4;
    private static final int INT = 6;
    private static final int UINT16 = 13;
    private static final int UINT32 = 14;
    private static final int UINT64 = 15;
    private static final int PROC = 22;
    private static final int INFO = 24;
    private static final int BYTE_OBJECT = 27;
    private static final int DATA_ARRAY = 39;
    private static final int PROC_RANK = 40;
    private static final int DEVICE_TYPES = 57;

    private static final int INFO_BYTES = (int) Directives.INFO_BYTES;
    private static final int FLAGS_OFFSET = 512;
    private static final int VALUE_OFFSET = (int) Directives.VALUE_OFFSET;
    private static final int DATA_OFFSET = 528;
    /** PMIX_INFO_ARRAY_END. */
    private static final int LAST = 2;

    /** Takes the array and its length, which last until it returns. */
    public interface User {
        void use(long array, long length);
    }

    /** Its value is the number, unless there is something to point to. One with no key is a whole packed info. */
    private record Entry(
            String key, int type, long number, @Nullable Object target) {}

    private record Procs(List<Proc> all) {}

    private final Library library;
    private final List<Entry> entries = new ArrayList<>();

    public Infos(Library library) {
        this.library = library;
    }

    public Infos flag(String key, boolean value) {
        return add(key, BOOL, value ? 1 : 0, null);
    }

    public Infos integer(String key, int value) {
        return add(key, INT, value, null);
    }

    public Infos uint16(String key, int value) {
        return add(key, UINT16, value, null);
    }

    public Infos uint32(String key, int value) {
        return add(key, UINT32, value, null);
    }

    public Infos rank(String key, int value) {
        return add(key, PROC_RANK, value, null);
    }

    public Infos uint64(String key, long value) {
        return add(key, UINT64, value, null);
    }

    public Infos size(String key, long value) {
        return add(key, SIZE, value, null);
    }

    Infos deviceTypes(String key, long bits) {
        return add(key, DEVICE_TYPES, bits, null);
    }

    public Infos text(String key, String value) {
        return text(key, Bytes.utf8(value));
    }

    public Infos text(String key, Bytes value) {
        return add(key, STRING, 0, value);
    }

    public Infos bytes(String key, Bytes value) {
        return add(key, BYTE_OBJECT, 0, value);
    }

    public Infos proc(String key, Proc value) {
        return add(key, PROC, 0, value);
    }

    public Infos procs(String key, List<Proc> values) {
        return add(key, DATA_ARRAY, 0, new Procs(values));
    }

    public Infos nested(String key, Infos inner) {
        return add(key, DATA_ARRAY, 0, inner);
    }

    /** Adds what {@link PackedInfo#pack} has made. */
    public Infos packed(Bytes info) {
        return add("", INFO, 0, info);
    }

    /** Copies a {@code pmix_data_array_t}. */
    Infos array(String key, long array) {
        List<Bytes> copy = new ArrayList<>();
        new Infos(library)
                .add(key, DATA_ARRAY, array, null)
                .passTo((info, _) -> copy.add(PackedInfo.pack(library, info)));
        return packed(copy.getFirst());
    }

    /** Uses up this list. */
    public void passTo(User user) {
        lendTo(user).run();
    }

    /** Uses up this list. The array lasts until the returned task is run. */
    public Runnable lendTo(User user) {
        Loan loan = new Loan();
        try {
            int length = entries.size();
            user.use(layOut(loan), length);
            return loan;
        } catch (RuntimeException e) {
            loan.run();
            throw e;
        }
    }

    private Infos add(String key, int type, long number, @Nullable Object target) {
        entries.add(new Entry(key, type, number, target));
        return this;
    }

    /** The entries go at once, so that a large job's keys are not held three times while libpmix copies them. */
    private long layOut(Loan loan) {
        long array = loan.memory.allocate((long) INFO_BYTES * entries.size());
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            long address = array + (long) INFO_BYTES * i;
            ByteBuffer info = Native.at(address, INFO_BYTES);
            if (entry.type == INFO && entry.target instanceof Bytes packed) {
                PackedInfo.unpack(library, packed, address);
                loan.owned.add(address + VALUE_OFFSET);
            } else {
                info.put(0, Bytes.utf8(entry.key).toArray());
                info.putShort(VALUE_OFFSET, (short) entry.type);
                if (entry.type == BYTE_OBJECT && entry.target instanceof Bytes bytes) {
                    // libpmix may take these bytes over, and then clears the pointer.
                    info.putLong(DATA_OFFSET, giveAway(bytes)).putLong(DATA_OFFSET + Long.BYTES, bytes.length());
                    loan.owned.add(address + VALUE_OFFSET);
                } else {
                    // Both supported processors are little-endian, so a narrower number is the start of a wider one.
                    info.putLong(DATA_OFFSET, entry.target == null ? entry.number : copy(entry.target, loan));
                }
            }
            info.putInt(FLAGS_OFFSET, (info.getInt(FLAGS_OFFSET) & ~LAST) | (i == entries.size() - 1 ? LAST : 0));
        }
        entries.clear();
        return array;
    }

    private static long giveAway(Bytes bytes) {
        long copy = Libc.MALLOC.call(bytes.length() + 1L);
        if (copy == 0) {
            throw new Errno("malloc", Errno.ENOMEM);
        }
        Native.write(copy, bytes);
        return copy;
    }

    private static long copy(Object target, Loan loan) {
        if (target instanceof Bytes bytes) {
            return loan.memory.string(bytes);
        } else if (target instanceof Proc proc) {
            return proc.copyTo(loan.memory);
        } else if (target instanceof Procs procs) {
            return Proc.copyAsDataArray(procs.all, loan.memory);
        }
        Infos inner = (Infos) target;
        int length = inner.entries.size();
        // A pmix_data_array_t: a type, a length and a pointer, in eight bytes each.
        return loan.memory.longs(INFO, length, inner.layOut(loan));
    }

    /** The memory of an array, and the values in it that libpmix has filled or may empty. */
    private final class Loan implements Runnable {
        final Memory memory = new Memory();
        final List<Long> owned = new ArrayList<>();

        @Override
        public void run() {
            for (long value : owned) {
                Value.destruct(library, value);
            }
            memory.close();
        }
    }
}
