package dev.muster.runtime.fleet;

import dev.muster.core.Loop;
import dev.muster.errmgr.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A request to start daemons. Its callback runs once, when all are up or one has failed. */
final class StartRequest {
    /** How long after one host has failed the others get to fail too, so that one report names them all. */
    private static final Duration GATHER_FAILURES = Duration.ofSeconds(1);

    private final Loop loop;
    private final List<DaemonEntry> daemons;
    private final Set<DaemonEntry> wanted;
    private final Consumer<List<Failure>> done;
    private final List<Failure> failures = new ArrayList<>();
    private int firstAwaited;
    private boolean over;

    /** {@code done} gets the failures, if any. A daemon that was lost through another's fault is none. */
    StartRequest(Loop loop, List<DaemonEntry> daemons, Consumer<List<Failure>> done) {
        this.loop = loop;
        this.daemons = daemons;
        this.wanted = new HashSet<>(daemons);
        this.done = done;
    }

    void failed(DaemonEntry daemon, Failure failure) {
        if (wanted.contains(daemon)) {
            failures.add(failure);
            if (failures.size() == 1) {
                loop.after(GATHER_FAILURES, this::answer);
            }
        }
    }

    /** Answers if no daemon is awaited any more. */
    void review() {
        while (firstAwaited < daemons.size()
                && (daemons.get(firstAwaited).isReady() || daemons.get(firstAwaited).lost)) {
            firstAwaited++;
        }
        if (firstAwaited == daemons.size()) {
            answer();
        }
    }

    boolean isOver() {
        return over;
    }

    void cancel() {
        over = true;
    }

    private void answer() {
        if (!over) {
            over = true;
            done.accept(List.copyOf(failures));
        }
    }
}
