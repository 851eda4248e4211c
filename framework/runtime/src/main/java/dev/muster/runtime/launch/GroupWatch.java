package dev.muster.runtime.launch;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Tells the user why a group of one launch's ranks does not form: a member has exited, or is slow to come. */
public final class GroupWatch {
    private final Loop loop;
    private final Duration patience;
    private final IntPredicate exited;
    private final Consumer<String> say;
    private boolean toldOfExit;
    private boolean toldOfWait;

    /** {@code exited} says whether a rank has ended well. A patience that is not positive has no end. */
    public GroupWatch(Loop loop, Duration patience, IntPredicate exited, Consumer<String> say) {
        this.loop = loop;
        this.patience = patience;
        this.exited = exited;
        this.say = say;
    }

    /** Returns whether one of the members that a group still waits for has exited. */
    boolean isDeserted(Ranges awaited) {
        Ranges gone = Ranges.of(Arrays.stream(awaited.toArray()).filter(exited).toArray());
        if (!gone.isEmpty() && !toldOfExit) {
            toldOfExit = true;
            say.accept(gone.named("rank")
                    + " exited without joining a group that other ranks wait in, so their call fails\n"
                    + "Every member of a group must make the call, such as MPI_Comm_create_from_group.");
        }
        return !gone.isEmpty();
    }

    /** Warns of a long wait, unless the timer is cancelled first. */
    Loop.Timer startClock(Supplier<Ranges> awaited) {
        if (!patience.isPositive()) {
            return Loop.Timer.NONE;
        }
        return loop.after(patience, () -> {
            if (!toldOfWait) {
                toldOfWait = true;
                say.accept("a group has waited long, and one or more of its members have not joined it; look at "
                        + awaited.get().named("rank"));
            }
        });
    }
}
