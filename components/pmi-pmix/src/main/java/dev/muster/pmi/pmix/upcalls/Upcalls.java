package dev.muster.pmi.pmix.upcalls;

import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.Callbacks;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Callback;
import dev.muster.posix.Memory;

/**
 * The functions that libpmix calls, on its own thread. Each copies its arguments and hands them to a {@link ServedJob}.
 * libpmix itself answers "not supported" for those that are left out.
 */
public final class Upcalls {
    /** An upcall whose first argument is the rank that asks. */
    private interface OfRank {
        int call(ServedJob job, int rank, long[] arguments);
    }

    /** The members of {@code pmix_server_module_t}, in their order. */
    private enum Slot {
        CLIENT_CONNECTED,
        CLIENT_FINALIZED,
        ABORT,
        FENCE,
        DIRECT_MODEX,
        PUBLISH,
        LOOKUP,
        UNPUBLISH,
        SPAWN,
        CONNECT,
        DISCONNECT,
        REGISTER_EVENTS,
        DEREGISTER_EVENTS,
        LISTENER,
        NOTIFY_EVENT,
        QUERY,
        TOOL_CONNECTED,
        LOG,
        ALLOCATE,
        JOB_CONTROL,
        MONITOR,
        GET_CREDENTIAL,
        VALIDATE_CREDENTIAL,
        IOF_PULL,
        PUSH_STDIN,
        GROUP
    }

    /** With room for the slots that later versions add. */
    private final long[] slots = new long[64];

    private Upcalls() {
        serve(Slot.CLIENT_CONNECTED, ClientUpcalls::connected);
        serve(Slot.CLIENT_FINALIZED, ClientUpcalls::finalized);
        serve(Slot.ABORT, ClientUpcalls::abort);
        serve(Slot.FENCE, ModexUpcalls::fence);
        serve(Slot.DIRECT_MODEX, ModexUpcalls::directModex);
        serveRank(Slot.PUBLISH, DynamicUpcalls::publish);
        serveRank(Slot.LOOKUP, (job, _, a) -> DynamicUpcalls.lookup(job, a));
        serveRank(Slot.UNPUBLISH, DynamicUpcalls::unpublish);
        serveRank(Slot.SPAWN, DynamicUpcalls::spawn);
        serve(Slot.CONNECT, a -> DynamicUpcalls.connection("connect", a));
        serve(Slot.DISCONNECT, a -> DynamicUpcalls.connection("disconnect", a));
        serve(Slot.QUERY, QueryUpcalls::query);
        serve(Slot.LOG, LogUpcalls::log);
        serve(Slot.GROUP, GroupUpcalls::group);
        // Events come unasked, but libpmix refuses handlers for system events without these two.
        serve(Slot.REGISTER_EVENTS, _ -> Library.OPERATION_SUCCEEDED);
        serve(Slot.DEREGISTER_EVENTS, _ -> Library.OPERATION_SUCCEEDED);
        serve(Slot.NOTIFY_EVENT, EventUpcalls::notifyEvent);
        // Only where job control is present does libpmix remove the files that ranks register with it.
        serve(Slot.JOB_CONTROL, _ -> Library.NOT_SUPPORTED);
    }

    /** Makes a {@code pmix_server_module_t} that lasts as long as the process. */
    public static long module() {
        return new Memory().longs(new Upcalls().slots);
    }

    @SuppressWarnings("EnumOrdinal") // The order is that of the C structure.
    private void serve(Slot slot, Callback body) {
        slots[slot.ordinal()] = Callbacks.stub(body);
    }

    private void serveRank(Slot slot, OfRank body) {
        serve(slot, a -> {
            Proc proc = Proc.at(a[0]);
            ServedJob job = JobTable.find(proc.job());
            return job == null ? Library.NOT_FOUND : body.call(job, proc.rank(), a);
        });
    }
}
