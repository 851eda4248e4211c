package dev.muster.runtime.head;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;

/** The rules for the patterns of output files where a head serves many jobs. */
public final class DvmFileNames {
    private DvmFileNames() {}

    /** Jobs may share the null device, and their ids keep files apart. */
    static boolean maySeveralJobsUse(Bytes pattern) {
        String text = pattern.toLatin1();
        return text.equals("/dev/null") || text.replace("{{", "").contains("{id}");
    }

    /** Refuses the name of a descriptor, since the DVM would open its own and not its client's. */
    public static void requireNoDescriptor(Bytes pattern) {
        if (pattern.toLatin1().matches("/dev/(stdin|stdout|stderr|tty|fd/.*)|/proc/self/fd/.*")) {
            throw new Refusal(
                    "a job in a DVM or a batch cannot write to " + pattern + ", which only your own process can open",
                    "Name a file, or redirect Muster's own output.");
        }
    }
}
