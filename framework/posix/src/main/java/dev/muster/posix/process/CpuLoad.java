package dev.muster.posix.process;

import java.util.BitSet;

/** How much of the time of the CPUs that this process may use goes to the code of programs, whoever runs those. */
public final class CpuLoad {
    /** Positions in a line of /proc/stat. What follows the stolen time is counted in the user time too. */
    private static final int USER = 1;

    private static final int NICE = 2;
    private static final int STOLEN = 8;

    private long ticks;
    private long userTicks;

    /** Returns a share from 0 to 1 of the time since the last call. It is 1 if the kernel does not say. */
    public double sinceLastCall() {
        return advanceTo(ProcessTable.read("/proc/stat").toLatin1(), Cpus.allowed());
    }

    double advanceTo(String stat, BitSet cpus) {
        long all = 0;
        long user = 0;
        for (String line : stat.split("\n", -1)) {
            String[] fields = line.startsWith("cpu") && !line.startsWith("cpu ") ? line.split(" ", -1) : new String[0];
            if (fields.length > STOLEN && cpus.get(Integer.parseInt(fields[0].substring("cpu".length())))) {
                for (int field = 1; field <= STOLEN; field++) {
                    all += Long.parseLong(fields[field]);
                }
                user += Long.parseLong(fields[USER]) + Long.parseLong(fields[NICE]) + Long.parseLong(fields[STOLEN]);
            }
        }
        double busy = all > ticks ? (double) (user - userTicks) / (all - ticks) : 1;
        ticks = all;
        userTicks = user;
        return Math.clamp(busy, 0, 1);
    }
}
