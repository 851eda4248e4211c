package dev.muster.posix.signal;

import dev.muster.posix.process.ProcessTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds who in a session has a handler for a signal, which would end or pass by any other process. */
public final class SignalHandlers {
    private static final int LAST_NAMED_SIGNAL = 31;

    private SignalHandlers() {}

    /** Returns the number of a signal such as "USR1". */
    public static int number(String name) {
        for (int signal = 1; signal <= LAST_NAMED_SIGNAL; signal++) {
            if (Signals.name(signal).equals("SIG" + name)) {
                return signal;
            }
        }
        throw new IllegalArgumentException(name);
    }

    /**
     * Returns the processes with a handler, by their session. Those below such a process are left out: a wrapper
     * with a handler passes the signal on, and forked workers have only inherited theirs.
     */
    public static Map<Integer, List<Integer>> outermost(Set<Integer> sessions, int signal) {
        List<ProcessTable.Member> members = ProcessTable.inSessions(sessions);
        Map<Integer, Integer> parents = new HashMap<>();
        Set<Integer> handling = new HashSet<>();
        for (ProcessTable.Member member : members) {
            String status = "/proc/" + member.pid() + "/status";
            parents.put(
                    member.pid(),
                    Integer.valueOf(ProcessTable.labelled(status, "PPid:").orElse("0")));
            long caught = Long.parseUnsignedLong(
                    ProcessTable.labelled(status, "SigCgt:").orElse("0"), 16);
            if ((caught & (1L << (signal - 1))) != 0) {
                handling.add(member.pid());
            }
        }
        Map<Integer, List<Integer>> found = new HashMap<>();
        for (ProcessTable.Member member : members) {
            Integer above = parents.get(member.pid());
            for (int left = members.size(); above != null && !handling.contains(above) && left > 0; left--) {
                above = parents.get(above);
            }
            if (above == null && handling.contains(member.pid())) {
                found.computeIfAbsent(member.session(), _ -> new ArrayList<>()).add(member.pid());
            }
        }
        return found;
    }
}
