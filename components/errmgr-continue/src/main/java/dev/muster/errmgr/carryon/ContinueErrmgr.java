package dev.muster.errmgr.carryon;

import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.util.function.Consumer;

/** Lets the other ranks go on. */
@Provides(framework = Errmgr.FRAMEWORK, name = "continue", priority = 10)
public final class ContinueErrmgr implements Errmgr {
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
            } else {
                job.giveUp(job.ranksOf(failure));
            }
        };
    }
}
