package dev.muster.runtime;

import dev.muster.core.Bytes;

/** The terminal at which a job was typed, for the rank of {@code --tty}. Calls take effect in order with the job's other output. */
public interface TerminalAccess {
    /** Is called on the loop. */
    interface Listener {
        void typed(Bytes keys);

        /** It hears the present size first. */
        void resized(int size);

        /** The terminal has hung up, or could not be taken. */
        void lost(String why);
    }

    /** The columns in the high half, and the rows in the low half. */
    int size();

    /** The modes that it had when the job was submitted, in the kernel's form. There are no bytes if they are unknown. */
    Bytes modes();

    /** Makes the keys raw, and passes them on. */
    void take(Listener listener);

    /** Writes the bytes unchanged, and calls back on the loop. */
    void show(Bytes data, Runnable written);

    /** Restores the modes. The process of the terminal also does so by itself when it ends. */
    void release();
}
