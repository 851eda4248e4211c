package dev.muster.pmi.pmix.upcalls;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Native;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The {@link Upcalls} by which ranks exchange their data: the fence and the direct modex. */
final class ModexUpcalls {
    /** libpmix's unanswered requests for other jobs' data. It repeats them when it is told of the job, and takes one reply. */
    private static final Set<Long> FETCHING = ConcurrentHashMap.newKeySet();

    private ModexUpcalls() {}

    /** (procs, count, infos, count, data, length, callback, its argument). */
    static int fence(long[] a) {
        List<Proc> members = Proc.listAt(a[0], a[1]);
        ServedJob job = JobTable.anyOf(members);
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
    static int directModex(long[] a) {
        Proc proc = Proc.at(a[0]);
        Consumer<Modex> reply = replyTo(a[3], a[4]);
        if (FETCHING.contains(a[4])) {
            return Library.SUCCESS;
        }
        ServedJob job = JobTable.find(proc.job());
        if (job != null) {
            return job.requests().fetch(proc.rank(), reply);
        }
        Optional<ServedJob> asker = JobTable.dealingWith(proc.job());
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
}
