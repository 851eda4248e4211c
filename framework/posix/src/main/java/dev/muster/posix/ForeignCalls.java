package dev.muster.posix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;

/** Calls by the FFM API, which needs nothing but the JDK. All share one handle, since each signature costs milliseconds. */
@SuppressWarnings("restricted")
final class ForeignCalls implements Calls {
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final ThreadLocal<MemorySegment> ERRNO =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

    @Override
    public long find(String name) {
        return Linker.nativeLinker()
                .defaultLookup()
                .find(name)
                .orElse(MemorySegment.NULL)
                .address();
    }

    @Override
    public long call(long function, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(MemorySegment.ofAddress(function), ERRNO.get(), a, b, c, d, e, f, g);
        } catch (Throwable problem) {
            throw new IllegalStateException(problem);
        }
    }

    @Override
    public int errno() {
        return ERRNO.get().get(JAVA_INT, 0);
    }

    @Override
    public ByteBuffer view(long address, int length) {
        return MemorySegment.ofAddress(address).reinterpret(length).asByteBuffer();
    }

    @Override
    public int intAt(long address) {
        return MEMORY.get(JAVA_INT, address);
    }

    @Override
    public long longAt(long address) {
        return MEMORY.get(JAVA_LONG, address);
    }

    @Override
    public void put(long address, byte[] bytes) {
        MemorySegment.copy(bytes, 0, MEMORY, JAVA_BYTE, address, bytes.length);
    }

    @Override
    public long callback(Callback body) {
        FunctionDescriptor shape = FunctionDescriptor.of(
                JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        try {
            MethodHandle call = MethodHandles.lookup()
                    .findVirtual(Callback.class, "call", MethodType.methodType(int.class, long[].class))
                    .bindTo(body);
            return Linker.nativeLinker()
                    .upcallStub(call.asCollector(long[].class, Callback.ARGUMENTS), shape, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no entry for callbacks", e);
        }
    }
}
