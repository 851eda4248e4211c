package dev.muster.pmi.pmix.server;

import dev.muster.pmi.pmix.abi.Library;
import dev.muster.posix.Callback;
import dev.muster.posix.Native;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Makes the C functions that libpmix calls, and has those with which it answers calls that do not block. */
public final class Callbacks {
    /** Those who wait for a local rank's data, by the number that libpmix hands back. */
    static final Map<Long, Consumer<Modex>> READERS = new ConcurrentHashMap<>();

    /** A {@code pmix_dmodex_response_fn_t}. */
    static final long DATA_READY = stub(Callbacks::dataReady);

    /** A {@code pmix_op_cbfunc_t}. */
    static final long IGNORE = stub(_ -> Library.SUCCESS);

    private Callbacks() {}

    /** Returns a function that lasts as long as the process. If it throws, all served jobs fail. */
    public static long stub(Callback body) {
        return Native.callback(arguments -> {
            try {
                return body.call(arguments);
            } catch (Throwable failure) {
                JobTable.JOBS.values().forEach(job -> job.requests().broke(failure));
                return Library.ERROR;
            }
        });
    }

    /** (status, data, length, the reader's number). */
    private static int dataReady(long[] a) {
        Consumer<Modex> reader = READERS.remove(a[3]);
        if (reader != null) {
            reader.accept(new Modex((int) a[0], Native.read(a[1], Math.toIntExact(a[2]))));
        }
        return Library.SUCCESS;
    }
}
