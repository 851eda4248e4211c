package dev.muster.errmgr.abort;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Ends the job at its first failure. */
@Provides(framework = Errmgr.FRAMEWORK, name = "abort", priority = 50)
public final class AbortErrmgr implements Errmgr {
    private static final Parameter<Integer> DELAY_MS = Parameter.integer(
            "errmgr_abort_delay_ms",
            250,
            0,
            3_600_000,
            "Milliseconds that the other ranks get to fail by themselves, so that one report names them all");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(DELAY_MS);
    }

    @Override
    public Consumer<Failure> open(Node node, JobControl job) {
        if (job.maxRestarts().orElse(0) > 0) {
            throw new Refusal(
                    "--max-restarts is given, and errmgr abort restarts nothing",
                    "Drop one of them, or use --mca errmgr autor.");
        }
        // After the other kinds, what else fails is a consequence, and would only blur the report.
        return failure -> {
            boolean mayBeCommon = failure.kind() == Failure.Kind.RANK_FAILED
                    || failure.kind() == Failure.Kind.RANK_NOT_STARTED
                    || failure.kind() == Failure.Kind.OTHER;
            node.loop().after(Duration.ofMillis(mayBeCommon ? node.get(DELAY_MS) : 0), job::abort);
        };
    }
}
