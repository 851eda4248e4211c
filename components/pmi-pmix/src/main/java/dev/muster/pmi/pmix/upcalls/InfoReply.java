package dev.muster.pmi.pmix.upcalls;

import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.server.Callbacks;
import dev.muster.pmi.pmix.server.Loans;
import dev.muster.posix.Native;

/** A {@code pmix_info_cbfunc_t} with its argument. libpmix reads the infos later, on its own thread, and then releases them. */
record InfoReply(long callback, long argument) {
    /** A {@code pmix_release_cbfunc_t}. */
    private static final long RELEASE = Callbacks.stub(a -> Loans.giveBack(a[0]));

    void send(int status) {
        Native.call(callback, status, 0, 0, argument, 0, 0);
    }

    /** Uses up the list, which may not be empty. */
    void send(int status, Infos infos) {
        long loan = Loans.open();
        Loans.whenReturned(
                loan,
                infos.lendTo((array, length) -> Native.call(callback, status, array, length, argument, RELEASE, loan)));
    }
}
