package dev.muster.posix;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import java.io.File;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongSupplier;

/**
 * Lets Muster open more files than the user's soft limit allows, while its children keep that limit. posix_spawn cannot
 * set a limit, so it is lowered for the moment of each spawn. Other threads can open files even then, because the
 * descriptors that grow with the ranks are moved above it.
 */
public final class DescriptorLimit {
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final long NOT_RAISED = 0;

    /** Enough for Muster to get as far as working out what the job needs. */
    private static final int TO_START = 48;

    private static final ReadWriteLock RAISING = new ReentrantReadWriteLock();

    private static long childrensLimit = NOT_RAISED;

    private DescriptorLimit() {}

    /** Raises a soft limit under which Muster could not even start, or refuses. */
    public static synchronized void reserveForStart() {
        if (Limit.OPEN_FILES.soft() < TO_START) {
            makeRoomFor(TO_START);
        }
    }

    /** Makes room for that many more descriptors, or refuses. */
    public static synchronized void reserve(int count) {
        makeRoomFor(countOpen() + count);
    }

    /** Refuses where {@link #reserve} would. */
    public static void check(int count) {
        refuseAboveHardLimit(countOpen() + count);
    }

    public static synchronized void reserveWhatFits(int count) {
        makeRoomFor(Math.min(countOpen() + count, Limit.OPEN_FILES.hard()));
    }

    private static long countOpen() {
        File open = new File("/proc/self/fd");
        // From Linux 6.2 the folder's size is the count, which spares a DVM with many clients a long list for each job.
        long stated = open.length();
        return stated > 0 ? stated : requireNonNull(open.list()).length;
    }

    /** Makes all the room that the hard limit allows, and returns that. */
    public static synchronized long raise() {
        long hard = Limit.OPEN_FILES.hard();
        makeRoomFor(hard);
        return hard;
    }

    private static void refuseAboveHardLimit(long needed) {
        long hard = Limit.OPEN_FILES.hard();
        if (needed > hard) {
            throw new Refusal(
                    "Muster needs at least " + needed + " file descriptors here, and the hard limit is " + hard,
                    "Raise it (ulimit -Hn), or put fewer ranks on each node.");
        }
    }

    private static void makeRoomFor(long needed) {
        refuseAboveHardLimit(needed);
        if (childrensLimit == NOT_RAISED && needed > Limit.OPEN_FILES.soft()) {
            raiseLeavingChildren(Limit.OPEN_FILES.soft());
        }
    }

    /** Sets the soft limit that children get, as far as the hard one allows. Muster's own never falls: it may be promised. */
    public static synchronized void setForChildren(long soft) {
        if (childrensLimit == NOT_RAISED && soft >= Limit.OPEN_FILES.soft()) {
            Limit.OPEN_FILES.setSoft(soft);
        } else {
            raiseLeavingChildren(Math.min(soft, Limit.OPEN_FILES.hard()));
        }
    }

    private static void raiseLeavingChildren(long theirs) {
        RAISING.writeLock().lock();
        try {
            childrensLimit = theirs;
            Limit.OPEN_FILES.setSoft(Long.MAX_VALUE);
        } finally {
            RAISING.writeLock().unlock();
        }
    }

    public static synchronized boolean isRaised() {
        return childrensLimit != NOT_RAISED;
    }

    public static synchronized long forChildren() {
        return childrensLimit == NOT_RAISED ? Limit.OPEN_FILES.soft() : childrensLimit;
    }

    /** Returns a descriptor that stands for the given one, above the children's limit where there is room. */
    public static synchronized int moveAside(int descriptor) {
        int moved = childrensLimit == NOT_RAISED ? -1 : Libc.FCNTL.attempt(descriptor, F_DUPFD_CLOEXEC, childrensLimit);
        if (moved < 0) {
            return descriptor;
        }
        Descriptors.close(descriptor);
        return moved;
    }

    /** Spawns go side by side until the limit has been raised. */
    static long underChildrensLimit(LongSupplier spawn) {
        RAISING.readLock().lock();
        try {
            if (childrensLimit == NOT_RAISED) {
                return spawn.getAsLong();
            }
        } finally {
            RAISING.readLock().unlock();
        }
        return underLoweredLimit(spawn);
    }

    private static synchronized long underLoweredLimit(LongSupplier spawn) {
        Limit.OPEN_FILES.setSoft(childrensLimit);
        try {
            return spawn.getAsLong();
        } finally {
            Limit.OPEN_FILES.setSoft(Long.MAX_VALUE);
        }
    }
}
