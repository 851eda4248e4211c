package dev.muster.posix.signal;

import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.function.IntConsumer;

/**
 * Takes the faults of a C library away from the JVM, which would print a report and leave it in the current folder. The
 * thread that faults is held, so that the others can still tell the user. It needs the start-up cache's stub.
 */
public final class NativeFaults {
    private static final int[] SIGNALS = {Signals.ILL, Signals.ABRT, Signals.BUS, Signals.FPE, Signals.SEGV};
    private static final String CATCH = "muster_catch_fault";

    private NativeFaults() {}

    public static boolean canBeCaught() {
        return Native.find(CATCH) != 0;
    }

    /**
     * After a fault the process has two seconds to call {@link #reported}, and then twenty to end. Otherwise it writes the
     * last words to standard error, and exits with 125.
     *
     * @param faulted gets the signal, on another thread
     */
    public static void catchAll(String lastWords, IntConsumer faulted) {
        long text = new Memory().string(lastWords);
        for (int signal : SIGNALS) {
            SignalReceiver.OF_PROCESS.expect(signal, () -> faulted.accept(signal));
            Native.call(Native.find(CATCH), signal, text);
        }
    }

    public static void reported() {
        Native.at(Native.find("muster_fault_reported"), Integer.BYTES).putInt(1);
    }
}
