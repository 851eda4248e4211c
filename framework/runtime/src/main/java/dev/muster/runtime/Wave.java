package dev.muster.runtime;

import dev.muster.core.Loop;
import dev.muster.errmgr.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Someone who waits for daemons to come up, and is answered once. */
final class Wave {
    /** How long after one host has failed the others get to fail too, so that one report names them all. */
    private static final Duration GATHER_FAILURES = Duration.ofSeconds(1);

    private final Loop loop;
    private final Set<Integer> awaited;
    private final Runnable up;
    private final Consumer<List<Failure>> failed;
    private final List<Failure> failures = new ArrayList<>();
    private boolean over;

    Wave(Loop loop, Set<Integer> awaited, Runnable up, Consumer<List<Failure>> failed) {
        this.loop = loop;
        this.awaited = awaited;
        this.up = up;
        this.failed = failed;
    }

    void cameUp(int daemon) {
        if (awaited.remove(daemon) && awaited.isEmpty()) {
            answer();
        }
    }

    void didNotStart(int daemon, Failure failure) {
        if (awaited.contains(daemon)) {
            failures.add(failure);
            if (failures.size() == 1) {
                loop.after(GATHER_FAILURES, this::answer);
            }
            cameUp(daemon);
        }
    }

    boolean isOver() {
        return over;
    }

    void cancel() {
        over = true;
    }

    private void answer() {
        if (over) {
            return;
        }
        over = true;
        if (failures.isEmpty()) {
            up.run();
        } else {
            failed.accept(List.copyOf(failures));
        }
    }
}
