package dev.muster.posix;

import static java.util.Objects.requireNonNull;

import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Catches signals and runs their actions on one thread. The JVM's own handling is switched off with {@code -Xrs}, because
 * it begins before the JDK is ready to exit, and answers SIGQUIT with a thread dump.
 */
final class SignalReceiver {
    private static final long POLL_NS = 20_000_000;

    static final SignalReceiver OF_PROCESS = new SignalReceiver();

    private final SortedMap<Integer, Runnable> actions = new ConcurrentSkipListMap<>();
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
        if (actions.put(signal, action) == null) {
            Libc.SIGNAL.call(signal, handler);
        }
    }

    synchronized boolean handles(int signal) {
        return actions.containsKey(signal);
    }

    private void read(int pipe) {
        long number = new Memory().allocate(Integer.BYTES);
        while (Libc.READ.require(pipe, number, Integer.BYTES) > 0) {
            requireNonNull(actions.get(Native.intAt(number))).run();
        }
    }

    private void poll() {
        while (true) {
            LockSupport.parkNanos(POLL_NS);
            // From the highest, so that SIGTSTP comes before a SIGCONT of the same round and leaves nothing stopped.
            actions.reversed().forEach((signal, action) -> {
                if (takeMark(signal)) {
                    action.run();
                }
            });
        }
    }

    private synchronized boolean takeMark(int signal) {
        return Libc.SIGNAL.call(signal, handler) == Signals.IGNORED;
    }
}
