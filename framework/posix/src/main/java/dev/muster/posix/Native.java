package dev.muster.posix;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Calls C functions, and reads and writes their memory. */
public final class Native {
    private static final Calls CALLS = choose(System.getProperty("muster.stub"));

    private Native() {}

    private static Calls choose(@Nullable String stub) {
        try {
            return stub == null ? new ForeignCalls() : new StubCalls(stub);
        } catch (UnsatisfiedLinkError e) {
            // The cache is only for speed, and this host's C library or mount options may not suit it.
            return new ForeignCalls();
        }
    }

    /** Whether calls go through the compiled stub. */
    public static boolean hasStub() {
        return CALLS instanceof StubCalls;
    }

    /** Returns the address of one of the C library's or the stub's symbols, or 0. */
    public static long find(String name) {
        return CALLS.find(name);
    }

    /** Calls a function with up to seven integers or pointers. If it returns a C {@code int}, cast the result to one. */
    public static long call(long function, long... arguments) {
        long[] a = new long[7];
        System.arraycopy(arguments, 0, a, 0, arguments.length);
        return CALLS.call(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
    }

    /** Returns the address of a C function that calls the body. A process has room for 32. */
    public static long callback(Callback body) {
        long address = CALLS.callback(body);
        if (address == 0) {
            throw new IllegalStateException("there is no room for another callback");
        }
        return address;
    }

    /** The {@code errno} of this thread's last call. */
    public static int errno() {
        return CALLS.errno();
    }

    /** Returns a view of memory, in this machine's byte order. */
    public static ByteBuffer at(long address, int length) {
        return CALLS.view(address, length).order(ByteOrder.nativeOrder());
    }

    public static int intAt(long address) {
        return CALLS.intAt(address);
    }

    public static long longAt(long address) {
        return CALLS.longAt(address);
    }

    public static void write(long address, Bytes data) {
        CALLS.put(address, data.toArray());
    }

    public static Bytes read(long address, int length) {
        if (length == 0) {
            return Bytes.EMPTY;
        }
        byte[] copy = new byte[length];
        at(address, length).get(0, copy);
        return Bytes.wrap(copy);
    }

    public static Bytes readString(long address) {
        return read(address, (int) Libc.STRLEN.call(address));
    }
}
