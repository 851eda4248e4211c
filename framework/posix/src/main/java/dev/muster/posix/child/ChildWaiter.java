package dev.muster.posix.child;

import dev.muster.posix.Errno;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows all children on one thread, where the kernel has no {@code pidfd_open}. SIGCHLD would not do, since the JDK resets
 * its handler when a plug-in starts a process.
 *
 * <p>The thread sleeps in the kernel until any child ends. That wait returns at once while an ended child is kept unreaped,
 * so for that time the thread polls, less often the longer nothing happens.
 */
final class ChildWaiter {
    private static final long SHORTEST_PAUSE_NS = 250_000;
    private static final long LONGEST_PAUSE_NS = 32_000_000;

    private static @Nullable ChildWaiter ofProcess;

    private final ConcurrentMap<Child, Consumer<Child.Ending>> running = new ConcurrentHashMap<>();
    private final Thread thread = new Thread(this::follow, "muster-children");

    private ChildWaiter() {}

    /** Throws {@link Errno} if there is no room for the thread. */
    static synchronized ChildWaiter ofProcess() {
        if (ofProcess == null) {
            ChildWaiter waiter = new ChildWaiter();
            waiter.thread.setDaemon(true);
            try {
                waiter.thread.start();
            } catch (OutOfMemoryError e) {
                throw new Errno("pthread_create", Errno.EAGAIN);
            }
            ofProcess = waiter;
        }
        return ofProcess;
    }

    /** The callback runs once, on the waiter's thread. */
    void onEnd(Child child, Consumer<Child.Ending> ended) {
        running.put(child, ended);
        wake();
    }

    /** Cuts a pause short, as when a child has been reaped. */
    void wake() {
        LockSupport.unpark(thread);
    }

    private void follow() {
        long pauseNs = SHORTEST_PAUSE_NS;
        while (true) {
            if (running.isEmpty()) {
                LockSupport.park();
                pauseNs = SHORTEST_PAUSE_NS;
                continue;
            }
            Child.awaitAnyEnded();
            if (reportEnded()) {
                pauseNs = SHORTEST_PAUSE_NS;
            } else {
                LockSupport.parkNanos(pauseNs);
                pauseNs = Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
            }
        }
    }

    private boolean reportEnded() {
        boolean any = false;
        for (Map.Entry<Child, Consumer<Child.Ending>> entry : running.entrySet()) {
            Child child = entry.getKey();
            try {
                Child.Ending ending = child.ending();
                if (ending != null) {
                    running.remove(child);
                    entry.getValue().accept(ending);
                    any = true;
                }
            } catch (Errno e) {
                // Something else has reaped it. Thrown here, the error would leave every job waiting.
                running.remove(child);
                child.throwOnLoop(e);
            }
        }
        return any;
    }
}
