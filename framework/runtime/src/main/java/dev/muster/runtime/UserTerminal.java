package dev.muster.runtime;

/** Where a job's user reads Muster's own messages. Callbacks come on the loop. */
public interface UserTerminal {
    /** Prints a message of Muster's own, after the output that came before it. */
    void say(String message);

    /** False for a job that was queued among many. Its wait for a turn is neither news nor part of its time. */
    default boolean isAttended() {
        return true;
    }

    /** Says once that the job waits for its turn. */
    default void sayWaiting(String message) {
        if (isAttended()) {
            say(message);
        }
    }

    /** Prints a last message although output is stuck, if that can be done without waiting. */
    void sayPastStuckOutput(String message);

    void whenWritten(Runnable callback);

    /** Shows what Muster is waiting for, if a person is watching. An empty line erases it. */
    void showProgress(String line);
}
