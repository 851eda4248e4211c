package dev.muster.pmi.pmix.upcalls;

import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.Requests;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Native;
import java.util.function.BiConsumer;

/** The {@link Upcalls} that tell how a rank begins and ends. */
final class ClientUpcalls {
    private ClientUpcalls() {}

    /** (proc, ...). */
    static int connected(long[] a) {
        return tell(a[0], Requests::connected);
    }

    /** (proc, ...). */
    static int finalized(long[] a) {
        return tell(a[0], Requests::finalized);
    }

    private static int tell(long procAddress, BiConsumer<Requests, Integer> event) {
        Proc proc = Proc.at(procAddress);
        ServedJob job = JobTable.find(proc.job());
        if (job != null) {
            event.accept(job.requests(), proc.rank());
        }
        return Library.OPERATION_SUCCEEDED;
    }

    /** (proc, object, status, message, ...). It is never answered: the rank waits until it is ended. */
    static int abort(long[] a) {
        String message = a[3] == 0 ? "" : Native.readString(a[3]).toString();
        // Open MPI 4 says "N/A" when it has nothing to say.
        tell(a[0], (job, rank) -> job.abort(rank, (int) a[2], message.equals("N/A") ? "" : message));
        return Library.SUCCESS;
    }
}
