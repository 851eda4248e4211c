package dev.muster.testkit;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Notes what an errmgr does to a job. A lost daemon costs it the ranks 4 and 5. */
public final class TestJob implements JobControl {
    private final List<String> orders = new ArrayList<>();
    private OptionalInt maxRestarts = OptionalInt.empty();

    public TestJob() {}

    public void allowRestarts(int count) {
        maxRestarts = OptionalInt.of(count);
    }

    /** Such as "abort", "give up 3", "restart 4-5 elsewhere" and "restart all". */
    public List<String> orders() {
        return List.copyOf(orders);
    }

    @Override
    public void abort() {
        orders.add("abort");
    }

    @Override
    public OptionalInt maxRestarts() {
        return maxRestarts;
    }

    @Override
    public Ranges ranksOf(Failure failure) {
        return failure.kind() == Failure.Kind.DAEMON_LOST ? Ranges.of(4, 5) : failure.ranks();
    }

    @Override
    public void giveUp(Ranges ranks) {
        orders.add("give up " + ranks);
    }

    @Override
    public void excuse(Ranges ranks) {
        orders.add("excuse " + ranks);
    }

    @Override
    public void restart(Ranges ranks, boolean elsewhere) {
        orders.add("restart " + ranks + (elsewhere ? " elsewhere" : ""));
    }

    @Override
    public void restartAll() {
        orders.add("restart all");
    }
}
