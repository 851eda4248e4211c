package dev.muster.pmi.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The functions that libpmix calls, on its own thread. Each copies its arguments and hands them to the job's {@link
 * Requests}. libpmix itself answers "not supported" for those that are left out: spawn, publish and connect.
 */
@SuppressWarnings("restricted")
final class Upcalls {
    /** The jobs that are served, by name. */
    static final Map<String, Requests> JOBS = new ConcurrentHashMap<>();

    /** Those who wait for a local rank's data, by the number that libpmix hands back. */
    static final Map<Long, Consumer<Modex>> READERS = new ConcurrentHashMap<>();

    /** A C function of up to eight integers and pointers. The upper half of an {@code int} is undefined. */
    interface Body {
        int call(long[] arguments);
    }

    private static final FunctionDescriptor SHAPE = FunctionDescriptor.of(
            JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle ENTRY = entry();

    /** A {@code pmix_server_module_t}, with room for the slots that later versions add. */
    static final long MODULE = module();

    /** A {@code pmix_dmodex_response_fn_t}. */
    static final long DATA_READY = stub(Upcalls::dataReady);

    /** A {@code pmix_op_cbfunc_t}. */
    static final long IGNORE = stub(_ -> Library.SUCCESS);

    private Upcalls() {}

    private static long module() {
        MemorySegment slots = Arena.global().allocate(JAVA_LONG, 64);
        slots.setAtIndex(JAVA_LONG, 0, stub(a -> tell(a[0], Requests::connected)));
        slots.setAtIndex(JAVA_LONG, 1, stub(a -> tell(a[0], Requests::finalized)));
        slots.setAtIndex(JAVA_LONG, 2, stub(Upcalls::abort));
        slots.setAtIndex(JAVA_LONG, 3, stub(Upcalls::fence));
        slots.setAtIndex(JAVA_LONG, 4, stub(Upcalls::directModex));
        // Only where job control is present does libpmix remove the files that ranks register with it.
        slots.setAtIndex(JAVA_LONG, 19, stub(_ -> Library.NOT_SUPPORTED));
        return slots.address();
    }

    private static int tell(long procAddress, BiConsumer<Requests, Integer> event) {
        Proc proc = Proc.at(procAddress);
        Requests job = JOBS.get(proc.job());
        if (job != null) {
            event.accept(job, proc.rank());
        }
        return Library.OPERATION_SUCCEEDED;
    }

    /** (proc, object, status, message, ...). It is never answered: the rank waits until it is ended. */
    private static int abort(long[] a) {
        String message = a[3] == 0 ? "" : Native.readString(a[3]).toString();
        // Open MPI 4 says "N/A" when it has nothing to say.
        tell(a[0], (job, rank) -> job.abort(rank, (int) a[2], message.equals("N/A") ? "" : message));
        return Library.SUCCESS;
    }

    /** (procs, count, infos, count, data, length, callback, its argument). */
    private static int fence(long[] a) {
        String name = Proc.at(a[0]).job();
        int[] ranks = new int[Math.toIntExact(a[1])];
        for (int i = 0; i < ranks.length; i++) {
            Proc proc = Proc.at(a[0] + i * Proc.BYTES);
            if (!proc.job().equals(name)) {
                return Library.NOT_SUPPORTED;
            }
            ranks[i] = proc.rank();
        }
        Requests job = JOBS.get(name);
        if (job == null) {
            return Library.NOT_FOUND;
        }
        int status = a[5] == 0 && !Infos.isSet(a[2], a[3], "pmix.collect")
                ? job.barrier(ranks, replyTo(a[6], a[7]))
                : job.fence(ranks, Native.read(a[4], Math.toIntExact(a[5])), replyTo(a[6], a[7]));
        if (status == Library.SUCCESS) {
            Libc.FREE.call(a[4]);
        }
        return status;
    }

    /** (proc, infos, count, callback, its argument). */
    private static int directModex(long[] a) {
        Proc proc = Proc.at(a[0]);
        Requests job = JOBS.get(proc.job());
        return job == null ? Library.NOT_FOUND : job.fetch(proc.rank(), replyTo(a[3], a[4]));
    }

    /** (status, data, length, the reader's number). */
    private static int dataReady(long[] a) {
        Consumer<Modex> reader = READERS.remove(a[3]);
        if (reader != null) {
            reader.accept(new Modex((int) a[0], Native.read(a[1], Math.toIntExact(a[2]))));
        }
        return Library.SUCCESS;
    }

    /** Wraps a {@code pmix_modex_cbfunc_t}, which does not block, and frees the data when it is done with it. */
    private static Consumer<Modex> replyTo(long callback, long argument) {
        return reply -> {
            int length = reply.data().length();
            long copy = length == 0 ? 0 : Libc.MALLOC.call(length);
            if (length > 0 && copy == 0) {
                throw new Errno("malloc", Errno.ENOMEM);
            }
            Native.write(copy, reply.data());
            long free =
                    Linker.nativeLinker().defaultLookup().findOrThrow("free").address();
            Native.call(MemorySegment.ofAddress(callback), reply.status(), copy, length, argument, free, copy);
        };
    }

    private static long stub(Body body) {
        return Linker.nativeLinker()
                .upcallStub(ENTRY.bindTo(body), SHAPE, Arena.global())
                .address();
    }

    private static MethodHandle entry() {
        try {
            return MethodHandles.lookup()
                    .findStatic(Upcalls.class, "enter", SHAPE.toMethodType().insertParameterTypes(0, Body.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no entry for upcalls", e);
        }
    }

    /** An exception that reached C would end the JVM. */
    static int enter(Body body, long a, long b, long c, long d, long e, long f, long g, long h) {
        try {
            return body.call(new long[] {a, b, c, d, e, f, g, h});
        } catch (Throwable failure) {
            JOBS.values().forEach(job -> job.broke(failure));
            return Library.ERROR;
        }
    }
}
