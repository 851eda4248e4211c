package dev.muster.posix.process;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Refusal;
import java.io.File;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntSupplier;

/** Raises Muster's own soft limit on open files when it needs more. It is never lowered again. */
public final class DescriptorLimit {
    /** Two pipes, a PMI socket and a pidfd, and three more if the rank speaks PMIx. */
    public static final int PER_RANK = 7;

    /** What a launch needs beside those of its ranks. */
    public static final int SPARE = 32;

    private static final long NOT_RAISED = 0;

    /** Enough for Muster to get as far as working out what the job needs. */
    private static final int TO_START = 48;

    private static final ReadWriteLock RAISING = new ReentrantReadWriteLock();

    private static long beforeRaising = NOT_RAISED;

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

    public static long countOpen() {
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
        if (beforeRaising == NOT_RAISED && needed > Limit.OPEN_FILES.soft()) {
            RAISING.writeLock().lock();
            try {
                beforeRaising = Limit.OPEN_FILES.soft();
                Limit.OPEN_FILES.raiseToHard();
            } finally {
                RAISING.writeLock().unlock();
            }
        }
    }

    /** The soft limit with which this process started. */
    static synchronized long atStart() {
        return beforeRaising == NOT_RAISED ? Limit.OPEN_FILES.soft() : beforeRaising;
    }

    /** Keeps the limit as it is during a spawn whose child is meant to inherit it. */
    public static int whileUnchanged(IntSupplier spawn) {
        RAISING.readLock().lock();
        try {
            return spawn.getAsInt();
        } finally {
            RAISING.readLock().unlock();
        }
    }
}
