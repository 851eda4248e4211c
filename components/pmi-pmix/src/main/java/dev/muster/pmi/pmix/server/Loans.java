package dev.muster.pmi.pmix.server;

import static java.util.Objects.requireNonNull;

import dev.muster.pmi.pmix.abi.Library;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Memory that libpmix reads later, on its own thread, and then gives back. It may do so before the call that lent it returns. */
public final class Loans {
    /** What has come first of each loan: its release, or word that it is back. */
    private static final Map<Long, Runnable> OPEN = new ConcurrentHashMap<>();

    private static final AtomicLong NEXT = new AtomicLong();

    private Loans() {}

    /** Returns the number for libpmix to hand back. */
    public static long open() {
        return NEXT.incrementAndGet();
    }

    public static void whenReturned(long loan, Runnable release) {
        if (OPEN.putIfAbsent(loan, release) != null) {
            OPEN.remove(loan);
            release.run();
        }
    }

    /** Returns a status for libpmix. */
    public static int giveBack(long loan) {
        if (OPEN.putIfAbsent(loan, () -> {}) != null) {
            requireNonNull(OPEN.remove(loan)).run();
        }
        return Library.SUCCESS;
    }
}
