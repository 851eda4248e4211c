package dev.muster.posix.io;

import dev.muster.core.Refusal;
import dev.muster.posix.Errno;
import dev.muster.posix.process.SystemLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Names the limit behind an error that comes of a lack of threads, memory or descriptors. */
public final class Shortage implements Thread.UncaughtExceptionHandler {
    /** Muster's threads come and go, so a limit that was just reached may have this much room again. */
    private static final int NEARLY_FULL = 16;

    private static final Duration TIME_FOR_MAIN_THREAD = Duration.ofMillis(300);

    private Shortage() {}

    /** Has this process end with 125 if such an error ends one of its threads, for which the others would wait in vain. */
    public static void endProcessOnIt() {
        Thread.setDefaultUncaughtExceptionHandler(new Shortage());
    }

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
        Optional<String> shortage = explain(error);
        if (shortage.isEmpty()) {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            error.printStackTrace(System.err);
            return;
        }
        // One thread says it, which is the main one if that meets the same lack. The guardian ends the ranks.
        synchronized (this) {
            LockSupport.parkNanos(TIME_FOR_MAIN_THREAD.toNanos());
            System.err.print(StandardStreams.prefixed(shortage.get()));
            Runtime.getRuntime().halt(Refusal.EXIT_STATUS);
        }
    }

    /** Returns the problem and its remedy, or nothing for an error of another kind. */
    public static Optional<String> explain(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            // The JDK keeps only the text of an error that a class's initializer threw earlier.
            String text = String.valueOf(cause);
            int errno = cause instanceof Errno failed ? failed.number() : 0;
            if (text.contains("unable to create native thread") || (errno == Errno.EAGAIN && text.contains("spawn"))) {
                return Optional.of("Muster cannot start another thread or process" + ofProcesses());
            } else if (text.contains("java.lang.OutOfMemoryError") || errno == Errno.ENOMEM) {
                return Optional.of("Muster ran out of memory" + ofMemory());
            } else if (errno == Errno.EMFILE || text.contains("Too many open files")) {
                return Optional.of("Muster ran out of file descriptors\nRaise the limit with ulimit -n.");
            }
        }
        return Optional.empty();
    }

    /** Returns what follows the words that a process or thread could not be started: the limit, and the remedy. */
    public static String ofProcesses() {
        List<String> limits = withLessRoom(NEARLY_FULL);
        if (limits.isEmpty()) {
            limits = withLessRoom(Long.MAX_VALUE);
            // A thread's stack takes memory too.
            limits.addAll(inMb(SystemLimits.onOwnMemory()));
        }
        return named(limits, "end other processes");
    }

    /** Refuses if no further thread could start. It is for a C library that does not say so when one of its own cannot. */
    public static void refuseIfNoRoomForThread(String library) {
        List<String> full = withLessRoom(1);
        if (!full.isEmpty()) {
            throw new Refusal(
                    "there is no room for the threads of " + library + ": " + String.join(", and ", full),
                    "Raise the limit, run fewer ranks, or end other processes.");
        }
    }

    /** Returns a sentence for a rank that has failed when there was little room for threads, or nothing. */
    public static Optional<String> hintForRank() {
        List<String> full = withLessRoom(NEARLY_FULL);
        return full.isEmpty()
                ? Optional.empty()
                : Optional.of("It may have had no room for a thread or process: " + String.join(", and ", full) + ".");
    }

    private static List<String> withLessRoom(long room) {
        List<String> limits = new ArrayList<>();
        for (SystemLimits.Cap cap : SystemLimits.onProcesses()) {
            if (cap.value() - SystemLimits.counted(cap, Math.min(room, NEARLY_FULL)) < room) {
                limits.add(cap.source() + " is " + cap.value());
            }
        }
        return limits;
    }

    private static String ofMemory() {
        List<String> limits = inMb(SystemLimits.onOwnMemory());
        limits.addAll(inMb(SystemLimits.onSharedMemory()));
        return " with a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB" + named(limits, "use more nodes");
    }

    private static List<String> inMb(List<SystemLimits.Cap> caps) {
        List<String> limits = new ArrayList<>();
        for (SystemLimits.Cap cap : caps) {
            limits.add(cap.source() + " is " + (cap.value() >> 20) + " MB");
        }
        return limits;
    }

    private static String named(List<String> limits, String otherRemedy) {
        return limits.isEmpty()
                ? ": the machine has no more room\nRun fewer ranks, or " + otherRemedy + "."
                : ": " + String.join(", and ", limits) + "\nRaise the limit, run fewer ranks, or " + otherRemedy + ".";
    }
}
