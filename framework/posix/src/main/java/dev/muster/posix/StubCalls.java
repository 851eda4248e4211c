package dev.muster.posix;

import java.nio.ByteBuffer;

/** Calls through the start-up cache's build of {@code libexec/calls.c}, which spares linking the FFM API at each start. */
@SuppressWarnings("restricted")
final class StubCalls implements Calls {
    StubCalls(String library) {
        System.load(library);
    }

    @Override
    public native long find(String name);

    @Override
    public native long call(long function, long a, long b, long c, long d, long e, long f, long g);

    @Override
    public native int errno();

    @Override
    public native ByteBuffer view(long address, int length);

    @Override
    public native int intAt(long address);

    @Override
    public native long longAt(long address);

    @Override
    public native void put(long address, byte[] bytes);

    @Override
    public synchronized native long callback(Callback body);
}
