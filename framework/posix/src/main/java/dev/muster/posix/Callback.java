package dev.muster.posix;

/** What a C function of up to eight integers and pointers does. It is called on C's threads, and must throw nothing. */
public interface Callback {
    int ARGUMENTS = 8;

    /** The upper half of an {@code int} is undefined. */
    int call(long[] arguments);
}
