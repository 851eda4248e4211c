package dev.muster.posix.signal;

import dev.muster.core.Loop;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.services.ExitStatus;

/** Signal numbers, which x86-64 and AArch64 share, and this process's handling of them. */
public final class Signals {
    public static final int HUP = 1;
    public static final int INT = 2;
    public static final int QUIT = 3;
    public static final int ILL = 4;
    public static final int ABRT = 6;
    public static final int BUS = 7;
    public static final int FPE = 8;
    public static final int KILL = 9;
    public static final int USR1 = 10;
    public static final int SEGV = 11;
    public static final int USR2 = 12;
    public static final int PIPE = 13;
    public static final int TERM = 15;
    public static final int CHLD = 17;
    public static final int CONT = 18;
    public static final int STOP = 19;
    public static final int TSTP = 20;
    public static final int TTIN = 21;
    public static final int URG = 23;

    static final long IGNORED = 1;

    private static final int SIGACTION_BYTES = 152;

    private Signals() {}

    /** Such as "SIGSEGV". */
    public static String name(int signal) {
        return ExitStatus.signalName(signal);
    }

    /** Has another thread do the slow part of the first {@link #handle}, which is the first native call. */
    public static void prepare() {
        new Thread(() -> SignalReceiver.OF_PROCESS.handles(INT), "muster-prepare").start();
    }

    /** Runs the action on the loop at each such signal. Until then the signal has its default effect. */
    public static void handle(int signal, Loop loop, Runnable action) {
        handle(signal, () -> loop.post(action));
    }

    /**
     * The same on the thread that receives signals. SIGHUP and SIGTERM stay ignored if they are, as after nohup. SIGINT does
     * not: a script's "&" leaves it ignored, yet "kill -INT" ends mpirun there.
     */
    public static void handle(int signal, Runnable action) {
        SignalReceiver receiver = SignalReceiver.OF_PROCESS;
        if ((signal != HUP && signal != TERM) || receiver.handles(signal) || !isIgnored(signal)) {
            receiver.handle(signal, action);
            // The caller may have left it blocked.
            Libc.SIGRELSE.call(signal);
        }
    }

    private static boolean isIgnored(int signal) {
        try (Memory memory = new Memory()) {
            long action = memory.allocate(SIGACTION_BYTES);
            Libc.SIGACTION.require(signal, 0, action);
            return Native.longAt(action) == IGNORED;
        }
    }

    /** Stops this process as Ctrl-Z would have, and returns when it is continued. */
    public static void stopSelf() {
        Libc.RAISE.call(STOP);
    }

    public static void restoreDefault(int signal) {
        Libc.SIGNAL.call(signal, 0);
    }

    public static void ignore(int signal) {
        Libc.SIGNAL.call(signal, IGNORED);
    }
}
