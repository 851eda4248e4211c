package dev.muster.pmi.pmix.upcalls;

import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.events.Event;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.ServedJob;

/** The {@link Upcalls} by which a rank sends an event. */
final class EventUpcalls {
    private EventUpcalls() {}

    /** (code, source, range, infos, count, callback, its argument). libpmix has told this node's ranks already. */
    static int notifyEvent(long[] a) {
        Proc source = Proc.at(a[1]);
        ServedJob job = JobTable.find(source.job());
        if (job != null) {
            Event.copy(job.library(), (int) a[0], source, (int) a[2] & 0xFF, a[3], a[4])
                    .ifPresent(event ->
                            job.requests().post(() -> job.host().others().broadcast(event.jobs(), event.encode())));
        }
        return Library.OPERATION_SUCCEEDED;
    }
}
