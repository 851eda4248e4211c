package dev.muster.stacks.shared;

import java.util.Comparator;
import java.util.Optional;

/** The fields of /proc/PID/stat that tell programs from wrappers. */
record ProcessStat(int pid, String name, char state, int parent, long cpuTenths, int threads, long startTicks) {
    static final Comparator<ProcessStat> OLDEST_FIRST =
            Comparator.comparingLong(ProcessStat::startTicks).thenComparingInt(ProcessStat::pid);

    private static final int TICKS_PER_TENTH = 10;

    /** Takes the folder of a process or a thread, and returns nothing if that is gone. */
    static Optional<ProcessStat> read(String folder) {
        String text = ProcFiles.text(folder + "/stat");
        // The name may hold spaces and brackets.
        int open = text.indexOf('(');
        int close = text.lastIndexOf(')');
        if (close < 0) {
            return Optional.empty();
        }
        String[] fields = text.substring(close + 2).split(" ", -1);
        return Optional.of(new ProcessStat(
                Integer.parseInt(text.substring(0, open - 1)),
                text.substring(open + 1, close),
                fields[0].charAt(0),
                Integer.parseInt(fields[1]),
                (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / TICKS_PER_TENTH,
                Integer.parseInt(fields[17]),
                Long.parseLong(fields[19])));
    }

    /** A main thread that has exited stays a zombie while other threads run. */
    boolean isAlive() {
        return (state != 'Z' && state != 'X') || threads > 1;
    }
}
