package dev.muster.errmgr.restart;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Starts a failed rank again by itself, for ranks that do not depend on each other. */
@Provides(framework = Errmgr.FRAMEWORK, name = "restart", priority = 20)
public final class RestartErrmgr implements Errmgr {
    static final Parameter<Integer> IN_PLACE = Parameter.integer(
            "errmgr_restart_in_place",
            2,
            0,
            Integer.MAX_VALUE,
            "Restarts of a rank on one node, after which it moves if another has a free slot");
    static final Parameter<Duration> QUICK = Parameter.seconds(
            "errmgr_restart_quick",
            10,
            "A rank that fails again within these seconds waits first: 0.5 s, and twice as long each time");
    static final Parameter<Duration> LONGEST_WAIT =
            Parameter.seconds("errmgr_restart_longest_wait", 60, "The most seconds that it waits");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(IN_PLACE, QUICK, LONGEST_WAIT);
    }

    @Override
    public boolean survivesFailures() {
        return true;
    }

    @Override
    public Consumer<Failure> open(Node node, JobControl job) {
        return new Restarts(node, job);
    }
}
