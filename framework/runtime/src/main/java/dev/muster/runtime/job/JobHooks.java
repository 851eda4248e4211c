package dev.muster.runtime.job;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.hook.JobOutcome;
import dev.muster.mca.Selector;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobNode;
import dev.muster.runtime.hooks.HeadHooks;
import dev.muster.runtime.hooks.SelectedHook;
import dev.muster.runtime.protocol.LaunchChannel;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands between a job and its hooks, so that a job which has none loads none of their code. */
final class JobHooks {
    private @Nullable HeadHooks hooks;

    /** Chooses the hooks, or refuses. */
    void open(HeadResources head, JobNode node, Selector selector, Supplier<HeadHooks.Listener> listener) {
        List<SelectedHook> selected = selector.isAskedFor(Frameworks.HOOK) ? SelectedHook.allOf(selector) : List.of();
        if (!selected.isEmpty()) {
            LaunchChannel channel =
                    new LaunchChannel(head.daemon().router(), head.daemon().nextLaunch(), Ranges.NONE, node.loop());
            hooks = new HeadHooks(
                    node, selector, selected, channel, head.fleet().table()::isLost, listener.get());
        }
    }

    int channel() {
        return hooks == null ? LaunchSpec.NO_HOOKS : hooks.channel();
    }

    void launched(LaunchSpec launch) {
        if (hooks != null) {
            hooks.launched(launch);
        }
    }

    void lost(List<Integer> daemons) {
        if (hooks != null) {
            hooks.lost(daemons);
        }
    }

    /** Returns words that follow "waiting for", or none. */
    String awaited() {
        return hooks == null ? "" : hooks.awaited();
    }

    /** Runs the epilogs, and calls back. {@code interruption} is the status with which it was ended from outside, or 0. */
    void finish(int status, int interruption, Runnable over) {
        requireNonNull(hooks).finish(JobOutcome.of(kindOf(status, interruption), status), over);
    }

    private static JobOutcome.Kind kindOf(int status, int interruption) {
        if (status == 0) {
            return JobOutcome.Kind.SUCCEEDED;
        }
        if (status != interruption || status == Refusal.EXIT_STATUS) {
            return JobOutcome.Kind.FAILED;
        }
        return status == HeadJob.TIMED_OUT ? JobOutcome.Kind.TIMED_OUT : JobOutcome.Kind.CANCELLED;
    }
}
