package dev.muster.server.dvm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What {@code muster dvm exec} says when its command ends, about jobs that may have fared worse than without it. */
final class ExecSummary {
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);

    private int killed;
    private long longestWaitSeconds;

    void endedAfterWait(Duration wait) {
        if (wait.compareTo(SHORTEST_WAIT) >= 0) {
            killed++;
            longestWaitSeconds = Math.max(longestWaitSeconds, wait.toSeconds());
        }
    }

    List<String> messages(int unfinished) {
        List<String> messages = new ArrayList<>();
        if (killed > 0) {
            messages.add(jobs(killed) + (killed == 1 ? " was" : " were") + " killed after waiting up to "
                    + longestWaitSeconds + " s for free slots\n"
                    + "If a test's time limit did that, run fewer tests at once, or add --mca rmaps_base_slot_wait 0.");
        }
        if (unfinished > 0) {
            messages.add("the command ended with " + jobs(unfinished) + " still running, which Muster now ends\n"
                    + "To let jobs in the background finish, have the command wait for them.");
        }
        return messages;
    }

    private static String jobs(int count) {
        return count + (count == 1 ? " job" : " jobs");
    }
}
