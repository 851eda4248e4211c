package dev.muster.services;

import java.util.List;

/**
 * How a process ended.
 *
 * @param signal what killed it, or 0 if it exited with {@code status}
 */
public record ExitStatus(int status, int signal) {
    private static final int KILLED_BY = 128;
    private static final int LAST_SIGNAL = 64;

    /** Linux's names, from signal 1 up. */
    private static final List<String> SIGNALS = List.of(
            ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU"
                            + " URG XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS")
                    .split(" ", -1));

    /** Reads a shell's {@code $?}, in which 128 plus a number stands for that signal. */
    public static ExitStatus ofShellStatus(int status) {
        return status > KILLED_BY && status <= KILLED_BY + LAST_SIGNAL
                ? new ExitStatus(0, status - KILLED_BY)
                : new ExitStatus(status, 0);
    }

    /** Returns a name such as "SIGSEGV". */
    public static String signalName(int signal) {
        return signal >= 1 && signal <= SIGNALS.size() ? "SIG" + SIGNALS.get(signal - 1) : "signal " + signal;
    }

    public boolean succeeded() {
        return status == 0 && signal == 0;
    }

    /** Returns words that follow the program's name, such as "ended with status 3" or "was killed by SIGKILL". */
    @Override
    public String toString() {
        return signal == 0 ? "ended with status " + status : "was killed by " + signalName(signal);
    }
}
