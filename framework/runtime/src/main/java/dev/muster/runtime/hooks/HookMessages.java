package dev.muster.runtime.hooks;

import dev.muster.errmgr.Failure;
import dev.muster.hook.JobOutcome;
import java.util.List;
import java.util.Optional;

/** The messages about one job's hooks. They have a channel of their own, which outlasts the job's launches. */
final class HookMessages {
    private HookMessages() {}

    // From the head.

    record RunPrologs(List<SelectedHook> hooks, String user, Optional<Integer> maxRestarts) {}

    /** The prologs have passed on all nodes of the launch. */
    record ReleaseLaunch(int launch) {}

    record RunEpilogs(JobOutcome.Kind kind, int status) {}

    // To the head.

    /** It comes before the end of the prologs or epilogs that it belongs to. */
    record HookFailed(Failure failure) {}

    record HookWarning(String text) {}

    /** It says how many epilogs are due there. */
    record PrologsEnded(int epilogs) {}

    record EpilogsEnded() {}
}
