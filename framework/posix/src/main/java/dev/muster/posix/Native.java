package dev.muster.posix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.muster.core.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;

/**
 * Calls C functions whose arguments are all integers or pointers. They share one handle, since each further signature
 * costs milliseconds at start-up. That holds on x86-64 and AArch64, where such arguments travel in the same registers
 * whatever their width, in variadic calls too.
 */
@SuppressWarnings("restricted")
public final class Native {
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final ThreadLocal<MemorySegment> ERRNO =
            ThreadLocal.withInitial(() -> Arena.global().allocate(Linker.Option.captureStateLayout()));

    /** All of memory, where an offset is an address. */
    public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private Native() {}

    /** Calls a function with up to six arguments. If it returns a C {@code int}, cast the result to one. */
    public static long call(MemorySegment function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        try {
            return (long) CALL.invokeExact(function, ERRNO.get(), a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The {@code errno} of this thread's last call. */
    public static int errno() {
        return ERRNO.get().get(JAVA_INT, 0);
    }

    /** Returns the address of a copy that ends in a zero byte. */
    public static long string(Arena arena, Bytes text) {
        long address = arena.allocate(text.length() + 1L).address();
        write(address, text);
        return address;
    }

    public static long string(Arena arena, String text) {
        return string(arena, Bytes.utf8(text));
    }

    /** Returns the address of an array of strings that ends in a null pointer. */
    public static long strings(Arena arena, List<Bytes> texts) {
        long textBytes = 0;
        for (Bytes text : texts) {
            textBytes += text.length() + 1L;
        }
        long tableBytes = 8 * (texts.size() + 1L);
        MemorySegment block = arena.allocate(tableBytes + textBytes, 8);
        long next = block.address() + tableBytes;
        for (int i = 0; i < texts.size(); i++) {
            block.set(JAVA_LONG, 8L * i, next);
            write(next, texts.get(i));
            next += texts.get(i).length() + 1L;
        }
        return block.address();
    }

    public static void write(long address, Bytes data) {
        MemorySegment.copy(MemorySegment.ofBuffer(data.asBuffer()), 0, MEMORY, address, data.length());
    }

    public static Bytes read(long address, int length) {
        byte[] copy = new byte[length];
        MemorySegment.copy(MEMORY, JAVA_BYTE, address, copy, 0, length);
        return Bytes.wrap(copy);
    }

    public static Bytes readString(long address) {
        return read(address, (int) Libc.STRLEN.call(address));
    }
}
