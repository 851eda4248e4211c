package dev.muster.pmi.pmix.server;

import dev.muster.core.Refusal;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.signal.NativeFaults;
import dev.muster.posix.signal.Signals;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fails the jobs that libpmix serves when it crashes inside the daemon, which then has only seconds left. */
final class LibraryCrash {
    private static final Set<Requests> JOBS = new HashSet<>();
    private static boolean watching;
    private static @Nullable ProblemAndRemedy happened;

    private LibraryCrash() {}

    /** Call it before the library is loaded. */
    static synchronized void watch(String file, Requests job) {
        JOBS.add(job);
        if (happened != null) {
            job.broke(new Refusal(happened.problem(), happened.remedy()));
        } else if (!watching && NativeFaults.canBeCaught() && System.getenv("MUSTER_DEBUG") == null) {
            watching = true;
            NativeFaults.catchAll(
                    StandardStreams.prefixed(Library.crashed(file, "").getMessage()),
                    signal -> report(Library.crashed(file, " with " + Signals.name(signal))));
        }
    }

    static synchronized void forget(Requests job) {
        JOBS.remove(job);
    }

    static synchronized boolean hasHappened() {
        return happened != null;
    }

    private static synchronized void report(Refusal reason) {
        happened = ProblemAndRemedy.of(reason.getMessage());
        for (Requests job : JOBS) {
            // First, since failing may close the job. It never runs if the fault is on the loop's own thread.
            job.post(NativeFaults::reported);
            job.broke(reason);
        }
    }
}
