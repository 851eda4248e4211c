package dev.muster.errmgr.carryon;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.util.List;
import java.util.function.Consumer;

/** Lets the other ranks go on. */
@Provides(framework = Errmgr.FRAMEWORK, name = "continue", priority = 10)
public final class ContinueErrmgr implements Errmgr {
    static final Parameter<Boolean> EXCUSE = Parameter.flag(
            "errmgr_continue_excuse",
            false,
            "Whether the survivors alone decide the exit status after a rank is killed, leaves early or is lost with its node");

    private static final int FIRST_SIGNAL_STATUS = 129;
    private static final int LAST_SIGNAL_STATUS = 192;

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(EXCUSE);
    }

    @Override
    public boolean survivesFailures() {
        return true;
    }

    @Override
    public boolean restartsRanks() {
        return false;
    }

    @Override
    public Consumer<Failure> open(Node node, JobControl job) {
        if (job.maxRestarts().orElse(0) > 0) {
            throw new Refusal(
                    "--max-restarts is given, and errmgr continue restarts nothing",
                    "Drop one of them, or use --mca errmgr restart.");
        }
        return failure -> {
            if (failure.kind() == Failure.Kind.OTHER || failure.kind() == Failure.Kind.RANK_ABORTED) {
                job.abort();
            } else if (node.get(EXCUSE) && isLoss(failure)) {
                job.excuse(job.ranksOf(failure));
            } else {
                job.giveUp(job.ranksOf(failure));
            }
        };
    }

    /** A rank that exits with an error has reported one, and one that never started was never part of the work. */
    private static boolean isLoss(Failure failure) {
        return switch (failure.kind()) {
            case DAEMON_LOST, RANK_DESERTED -> true;
            // A shell around the program passes a signal on as such a status.
            case RANK_FAILED -> failure.status() >= FIRST_SIGNAL_STATUS && failure.status() <= LAST_SIGNAL_STATUS;
            default -> false;
        };
    }
}
