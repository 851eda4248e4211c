package dev.muster.posix;

import java.nio.ByteBuffer;

/** How Java reaches C. Arguments are integers or pointers, which travel alike on x86-64 and AArch64 whatever their width. */
interface Calls {
    /** Returns the address of one of the C library's functions, or 0. */
    long find(String name);

    long call(long function, long a, long b, long c, long d, long e, long f, long g);

    /** The {@code errno} of this thread's last call. */
    int errno();

    ByteBuffer view(long address, int length);

    int intAt(long address);

    long longAt(long address);

    void put(long address, byte[] bytes);

    /** Returns the address of a C function that calls the body. It is never freed. */
    long callback(Callback body);
}
