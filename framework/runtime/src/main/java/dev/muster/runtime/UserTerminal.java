package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;

/** Where a job's user reads its output and Muster's own messages. Callbacks come on the loop. */
public interface UserTerminal {
    /** Calls {@code done} always, and the listener before it if the write failed. */
    void write(Output.Channel channel, Bytes data, Sink.Listener listener, Runnable done);

    /** Whether output and errors lead to the same place. */
    boolean hasJoinedStreams();

    /** Prints a message of Muster's own, after the output that came before it. */
    void say(String message);

    /** Whether {@code --timeout} counts from when the job is submitted. If not, it counts from the first launch. */
    default boolean countsWaitInTimeout() {
        return true;
    }

    /** Says once that the job waits for its turn. */
    default void sayWaiting(String message) {
        say(message);
    }

    /** Prints a last message although output is stuck, if that can be done without waiting. */
    void sayPastStuckOutput(String message);

    void whenWritten(Runnable callback);

    /** Shows what Muster is waiting for, if a person is watching. An empty line erases it. */
    void showProgress(String line);

    /** Returns the terminal on the user's standard input, for {@code --tty}. It refuses if there is none that the job may take. */
    default TerminalAccess access() {
        throw new Refusal(
                "--tty needs a terminal, which a job of a batch or of the Java client does not have",
                "Run that job by itself with 'muster run'.");
    }
}
