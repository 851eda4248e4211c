package dev.muster.hook.standby;

import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.hook.Hook;
import dev.muster.hook.HookedLaunch;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One job's standbys on one node, from launch to launch. Its state belongs to the loop. */
final class NodeStandbys {
    private final Node node;
    private final List<String> packages;
    private final Duration delay;
    /** Those that may still have processes which no launch has taken. */
    private final List<StandbyGroup> groups = new ArrayList<>();

    private @Nullable StandbyGroup next;
    private Loop.Timer nextStart = Loop.Timer.NONE;
    private int epoch = -1;

    NodeStandbys(Node node, List<String> packages, Duration delay) {
        this.node = node;
        this.packages = packages;
        this.delay = delay;
    }

    /** Blocks until it is known whether the standbys can still serve. */
    void check() throws InterruptedException {
        CountDownLatch known = new CountDownLatch(1);
        node.loop().post(() -> {
            if (next == null) {
                known.countDown();
            } else {
                next.check(known::countDown);
            }
        });
        known.await();
    }

    Odls around(HookedLaunch launch, Odls odls) {
        // Ranks that the job spawns are no restart.
        if (launch.epoch() <= epoch) {
            return odls;
        }
        return (launchNode, conditions, ranks, listener) -> {
            // The odls adds to the variables, on another thread.
            List<StandbySpec> specs = ranks.stream().map(StandbySpec::new).toList();
            epoch = launch.epoch();
            nextStart.cancel();
            LocalRanks taken = next == null ? null : next.takeOver(specs, launchNode.loop(), listener);
            next = null;
            if (taken != null) {
                node.log(Hook.FRAMEWORK).info("the standbys have become the ranks");
            }
            LocalRanks started = taken == null ? odls.launch(launchNode, conditions, ranks, listener) : taken;
            if (epoch >= launch.maxRestarts().orElse(Integer.MAX_VALUE)) {
                if (epoch == 0) {
                    launch.warn("the job cannot restart, so it gets no standbys (--max-restarts allows restarts)");
                }
            } else if (launch.ranks().size() < launch.namespace().size()) {
                launch.warn("some ranks have restarted without the rest, so their node gets no new standbys");
            } else {
                groups.removeIf(StandbyGroup::isOver);
                StandbyGroup group = new StandbyGroup(node, specs, launch::warn);
                groups.add(group);
                next = group;
                // After a restart they would take CPU time from the ranks that are getting back to work.
                nextStart = node.loop()
                        .after(epoch == 0 ? Duration.ZERO : delay, () -> group.start(odls, conditions, packages));
            }
            return started;
        };
    }

    /** Ends the standbys, and blocks until they are gone. */
    void close() throws InterruptedException {
        CountDownLatch gone = new CountDownLatch(1);
        node.loop().post(() -> {
            nextStart.cancel();
            endAll(gone);
        });
        gone.await();
    }

    private void endAll(CountDownLatch gone) {
        if (groups.isEmpty()) {
            gone.countDown();
        } else {
            groups.removeLast().end(() -> endAll(gone));
        }
    }
}
