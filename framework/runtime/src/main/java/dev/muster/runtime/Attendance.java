package dev.muster.runtime;

import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import java.util.function.Consumer;

/** Notices when a rank here waits for one, anywhere, that has exited without coming to the same fence. */
final class Attendance {
    private final JobSpec spec;
    private final Consumer<Failure> fail;
    private int mostArrivals;
    private int departedRank;
    private int departedArrivals = Integer.MAX_VALUE;
    private boolean reported;

    Attendance(Router router, JobSpec spec, Consumer<Failure> fail) {
        this.spec = spec;
        this.fail = fail;
        router.listen(Tags.RANK_DEPARTED, (head, message) -> {
            departedRank = message.integer();
            departedArrivals = message.integer();
            check();
        });
    }

    void arrived(LocalRank rank) {
        mostArrivals = Math.max(mostArrivals, ++rank.arrivals);
        check();
    }

    private void check() {
        if (mostArrivals > departedArrivals && !reported) {
            reported = true;
            fail.accept(spec.failure(
                    Failure.Kind.RANK_DESERTED,
                    departedRank,
                    Refusal.EXIT_STATUS,
                    "exited without joining the fence that other ranks wait in\n"
                            + "If any rank of a job calls MPI_Init, or a PMI fence, every rank must.",
                    ""));
        }
    }
}
