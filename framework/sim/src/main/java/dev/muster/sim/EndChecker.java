package dev.muster.sim;

import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The job ends: with status 0, or after a harmful fault with a message that names a host or a rank. */
final class EndChecker {
    private static final Pattern NAME = Pattern.compile("^(n\\[?\\d|head:|ranks? \\d)");

    private OptionalInt status = OptionalInt.empty();
    private String lastMessage = "";

    void said(String message) {
        lastMessage = message;
    }

    void ended(int exitStatus) {
        status = OptionalInt.of(exitStatus);
    }

    String lastMessage() {
        return lastMessage;
    }

    /** For when time has run out. Returns the exit status. */
    int check(World world, int harms) {
        if (status.isEmpty()) {
            throw new Violation(
                    "the job never ended" + (lastMessage.isEmpty() ? "" : "; it last said: " + lastMessage));
        }
        if (status.getAsInt() == 0) {
            world.ranks.requireAllRan();
            if (harms == 0 || world.job.restarts()) {
                world.fences.requireAllEnded();
            }
        } else if (harms == 0) {
            throw new Violation("the job failed with no fault to explain it: " + lastMessage);
        } else if (world.job.restarts()
                && world.ranks.anyEverStarted()
                && !lastMessage.contains("the last output may be lost")
                && (harms <= world.job.spareNodes() || !lastMessage.contains("cannot restart"))) {
            throw new Violation("the job failed although it could have been restarted: " + lastMessage);
        } else if (!NAME.matcher(lastMessage).find()) {
            throw new Violation("the job failed without naming a host or a rank: " + lastMessage);
        }
        world.ranks.requireNothingLeft(world.processes);
        return status.getAsInt();
    }
}
