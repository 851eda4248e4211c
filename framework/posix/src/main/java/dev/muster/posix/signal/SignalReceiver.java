package dev.muster.posix.signal;

import static java.util.Objects.requireNonNull;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Catches signals and runs their actions on one thread. The JVM's own handling is switched off with {@code -Xrs}, because
 * it begins before the JDK is ready to exit, and answers SIGQUIT with a thread dump.
 */
final class SignalReceiver {
    private static final int SIGNALS = 32;
    private static final long POLL_NS = 20_000_000;

    static final SignalReceiver OF_PROCESS = new SignalReceiver();

    private final @Nullable Runnable[] actions = new Runnable[SIGNALS];
    private final long handler;

    private SignalReceiver() {
        long ofStub = Native.find("muster_write_signal");
        Runnable receive;
        if (ofStub != 0) {
            Descriptors.Pair pipe = Descriptors.pipeFromChild();
            Descriptors.stopBlocking(pipe.theirs());
            Native.at(Native.find("muster_signal_pipe"), Integer.BYTES).putInt(pipe.theirs());
            handler = ofStub;
            receive = () -> read(pipe.ours());
        } else {
            // Java code cannot be a signal handler. This C function takes a signal's number, and leaves a mark to poll
            // for.
            handler = Libc.SIGIGNORE.address();
            receive = this::poll;
        }
        Thread thread = new Thread(receive, "muster-signals");
        thread.setDaemon(true);
        thread.start();
    }

    synchronized void handle(int signal, Runnable action) {
        if (actions[signal] == null) {
            Libc.SIGNAL.call(signal, handler);
        }
        actions[signal] = action;
    }

    /** For a signal that another handler of the stub passes on. */
    synchronized void expect(int signal, Runnable action) {
        actions[signal] = action;
    }

    synchronized boolean handles(int signal) {
        return actions[signal] != null;
    }

    private synchronized Runnable action(int signal) {
        return requireNonNull(actions[signal]);
    }

    private void read(int pipe) {
        long number = new Memory().allocate(Integer.BYTES);
        while (Libc.READ.require(pipe, number, Integer.BYTES) > 0) {
            action(Native.intAt(number)).run();
        }
    }

    private void poll() {
        while (true) {
            LockSupport.parkNanos(POLL_NS);
            // From the highest, so that SIGTSTP comes before a SIGCONT of the same round and leaves nothing stopped.
            for (int signal = SIGNALS - 1; signal > 0; signal--) {
                if (takeMark(signal)) {
                    action(signal).run();
                }
            }
        }
    }

    private synchronized boolean takeMark(int signal) {
        return handles(signal) && Libc.SIGNAL.call(signal, handler) == Signals.IGNORED;
    }
}
