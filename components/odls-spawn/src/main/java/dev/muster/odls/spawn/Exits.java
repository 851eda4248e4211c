package dev.muster.odls.spawn;

import dev.muster.odls.Exit;
import dev.muster.posix.child.Child;
import dev.muster.posix.io.Shortage;
import dev.muster.posix.process.ProcessTable;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import org.jspecify.annotations.Nullable;

/** Puts into words how a rank ended. */
final class Exits {
    private static final String CGROUPS = "/sys/fs/cgroup";
    private static final int KILLED = 128 + Signals.KILL;

    /** The kernel's counters are not exact, and a child starts with a copy of the daemon's. */
    private static final long PEAK_MARGIN_KB = 2048;

    private static final String OOM_COUNTER = oomCounterFile();

    private final long oomKillsAtStart = oomKills();
    private @Nullable String threadHint;

    Exit describe(Child.Ending ending) {
        int status = ending.signal() == 0 ? ending.code() : 128 + ending.signal();
        String how = ending.signal() == 0
                ? "exited with status " + status
                : "was killed by " + Signals.name(ending.signal());
        // A wrapper script passes the kill on as its status.
        if (status == KILLED && oomKills() > oomKillsAtStart) {
            how += ": out of memory\nAsk for more memory, or put fewer ranks on each node.";
        } else if (status != 0 && ending.signal() != Signals.TERM && ending.signal() != Signals.KILL) {
            how += threadHint();
        }
        boolean upperBound = status != 0 && mayBeInherited(ending.peakKb());
        return new Exit(status, how, (upperBound ? "at most " : "") + Math.ceilDiv(ending.peakKb(), 1024) + " MB");
    }

    static boolean mayBeInherited(long peakKb) {
        return peakKb <= ThisProcess.peakKb() + PEAK_MARGIN_KB;
    }

    /** Is worked out once, since it may take a count of all the user's threads. */
    private String threadHint() {
        if (threadHint == null) {
            threadHint = Shortage.hintForRank().map(hint -> "\n" + hint).orElse("");
        }
        return threadHint;
    }

    private long oomKills() {
        return Long.parseLong(ProcessTable.labelled(OOM_COUNTER, "oom_kill ").orElse("0"));
    }

    private static String oomCounterFile() {
        String unified = "";
        for (String line : ProcessTable.read("/proc/self/cgroup").toString().split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && fields[1].equals("memory")) {
                return CGROUPS + "/memory" + fields[2] + "/memory.oom_control";
            } else if (fields.length == 3 && fields[1].isEmpty()) {
                unified = fields[2];
            }
        }
        return CGROUPS + unified + "/memory.events";
    }
}
