package dev.muster.pmi.pmix.upcalls;

import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.server.Callbacks;
import dev.muster.posix.Native;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A {@code pmix_info_cbfunc_t} with its argument. libpmix reads the infos later, on its own thread, and then releases them. */
record InfoReply(long callback, long argument) {
    private static final Map<Long, CompletableFuture<Runnable>> LENT = new ConcurrentHashMap<>();
    private static final AtomicLong NEXT_LOAN = new AtomicLong();

    /** A {@code pmix_release_cbfunc_t}. */
    private static final long RELEASE = Callbacks.stub(a -> {
        CompletableFuture<Runnable> loan = LENT.remove(a[0]);
        if (loan != null) {
            var _ = loan.thenAccept(Runnable::run);
        }
        return Library.SUCCESS;
    });

    void send(int status) {
        Native.call(callback, status, 0, 0, argument, 0, 0);
    }

    /** Uses up the list, which may not be empty. */
    void send(int status, Infos infos) {
        long number = NEXT_LOAN.incrementAndGet();
        // The release may come before the call returns.
        CompletableFuture<Runnable> loan = new CompletableFuture<>();
        LENT.put(number, loan);
        loan.complete(infos.lendTo(
                (array, length) -> Native.call(callback, status, array, length, argument, RELEASE, number)));
    }
}
