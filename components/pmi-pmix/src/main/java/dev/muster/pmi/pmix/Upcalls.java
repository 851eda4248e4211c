package dev.muster.pmi.pmix;

import dev.muster.core.Bytes;
import dev.muster.posix.Callback;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The functions that libpmix calls, on its own thread. Each copies its arguments and hands them to a {@link
 * ServedJob}. libpmix itself answers "not supported" for those that are left out, such as groups.
 */
final class Upcalls {
    /** The jobs that are served, by name. */
    static final Map<String, ServedJob> JOBS = new ConcurrentHashMap<>();

    /** Other jobs that libpmix has been told of, each with the served jobs that deal with it. */
    static final Map<String, Set<ServedJob>> INTERESTED = new ConcurrentHashMap<>();

    /** libpmix's unanswered requests for other jobs' data. It repeats them when it is told of the job, and takes one reply. */
    private static final Set<Long> FETCHING = ConcurrentHashMap.newKeySet();

    /** Those who wait for a local rank's data, by the number that libpmix hands back. */
    static final Map<Long, Consumer<Modex>> READERS = new ConcurrentHashMap<>();

    /** An upcall whose first argument is the rank that asks. */
    private interface OfRank {
        int call(ServedJob job, int rank, long[] arguments);
    }

    /** A {@code pmix_server_module_t}, with room for the slots that later versions add. */
    static final long MODULE = module();

    /** A {@code pmix_dmodex_response_fn_t}. */
    static final long DATA_READY = stub(Upcalls::dataReady);

    /** A {@code pmix_op_cbfunc_t}. */
    static final long IGNORE = stub(_ -> Library.SUCCESS);

    private Upcalls() {}

    private static long module() {
        long[] slots = new long[64];
        slots[0] = stub(a -> tell(a[0], Requests::connected));
        slots[1] = stub(a -> tell(a[0], Requests::finalized));
        slots[2] = stub(Upcalls::abort);
        slots[3] = stub(Upcalls::fence);
        slots[4] = stub(Upcalls::directModex);
        slots[5] = stubOfRank(DynamicUpcalls::publish);
        slots[6] = stubOfRank((job, _, a) -> DynamicUpcalls.lookup(job, a));
        slots[7] = stubOfRank(DynamicUpcalls::unpublish);
        slots[8] = stubOfRank(DynamicUpcalls::spawn);
        slots[9] = stub(a -> DynamicUpcalls.connection("connect", a));
        slots[10] = stub(a -> DynamicUpcalls.connection("disconnect", a));
        // Only where job control is present does libpmix remove the files that ranks register with it.
        slots[19] = stub(_ -> Library.NOT_SUPPORTED);
        return new Memory().longs(slots);
    }

    private static int tell(long procAddress, BiConsumer<Requests, Integer> event) {
        Proc proc = Proc.at(procAddress);
        ServedJob job = JOBS.get(proc.job());
        if (job != null) {
            event.accept(job.requests(), proc.rank());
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
        List<Proc> members = Proc.listAt(a[0], a[1]);
        ServedJob job = anyOf(members);
        if (job == null) {
            return Library.NOT_FOUND;
        }
        int[] ranks = new int[members.size()];
        boolean oneJob = true;
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = members.get(i).rank();
            oneJob &= members.get(i).job().equals(members.getFirst().job());
        }
        Bytes data = Native.read(a[4], Math.toIntExact(a[5]));
        Consumer<Modex> reply = replyTo(a[6], a[7]);
        int status = Library.SUCCESS;
        if (!oneJob) {
            job.relations().fence("fence", members, data, reply);
        } else if (data.isEmpty() && !new Directives(a[2], a[3]).isSet("pmix.collect")) {
            status = job.requests().barrier(ranks, reply);
        } else {
            status = job.requests().fence(ranks, data, reply);
        }
        if (status == Library.SUCCESS) {
            Libc.FREE.call(a[4]);
        }
        return status;
    }

    /** (proc, infos, count, callback, its argument). */
    private static int directModex(long[] a) {
        Proc proc = Proc.at(a[0]);
        Consumer<Modex> reply = replyTo(a[3], a[4]);
        if (FETCHING.contains(a[4])) {
            return Library.SUCCESS;
        }
        ServedJob job = JOBS.get(proc.job());
        if (job != null) {
            return job.requests().fetch(proc.rank(), reply);
        }
        // libpmix does not say whose rank asks.
        Optional<ServedJob> asker = INTERESTED.getOrDefault(proc.job(), Set.of()).stream()
                .findAny()
                .or(() -> JOBS.values().stream().findAny());
        if (asker.isEmpty()) {
            return Library.NOT_FOUND;
        }
        FETCHING.add(a[4]);
        asker.get().relations().fetch(proc, modex -> {
            FETCHING.remove(a[4]);
            reply.accept(modex);
        });
        return Library.SUCCESS;
    }

    /** Returns one of the members' jobs that is served here. */
    static @Nullable ServedJob anyOf(List<Proc> members) {
        for (Proc member : members) {
            ServedJob job = JOBS.get(member.job());
            if (job != null) {
                return job;
            }
        }
        return null;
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
            long free = Libc.FREE.address();
            Native.call(callback, reply.status(), copy, length, argument, free, copy);
        };
    }

    private static long stubOfRank(OfRank body) {
        return stub(a -> {
            Proc proc = Proc.at(a[0]);
            ServedJob job = JOBS.get(proc.job());
            return job == null ? Library.NOT_FOUND : body.call(job, proc.rank(), a);
        });
    }

    private static long stub(Callback body) {
        return Native.callback(arguments -> {
            try {
                return body.call(arguments);
            } catch (Throwable failure) {
                JOBS.values().forEach(job -> job.requests().broke(failure));
                return Library.ERROR;
            }
        });
    }
}
