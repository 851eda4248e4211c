package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;

/** Starts a process as a fresh one would be: in a session of its own, with default signals and no stray descriptor. */
public final class Spawn {
    private static final int SAMPLE_BYTES = 80;
    private static final Bytes SHELL = Bytes.utf8("/bin/sh");

    private Spawn() {}

    /**
     * Blocks until the program is loaded.
     *
     * @param descriptors what become the child's 0, 1, 2 and so on; each is in its place already, or above them all
     * @return the process id
     * @throws Errno if it cannot be started
     */
    public static int start(
            Bytes program, List<Bytes> command, Environment environment, Bytes directory, int... descriptors) {
        return ChildLimits.INHERITED.spawn(program, command, environment, directory, ChildLimits.NO_COPY, descriptors);
    }

    /** Hands a script with no #! line to sh, as execvp and shells do. */
    static int orByShell(Bytes program, List<Bytes> command, ToIntBiFunction<Bytes, List<Bytes>> spawn) {
        try {
            return spawn.applyAsInt(program, command);
        } catch (Errno e) {
            if (e.number() != Errno.ENOEXEC || !isText(program)) {
                throw e;
            }
            List<Bytes> viaShell = new ArrayList<>(List.of(SHELL, program));
            viaShell.addAll(command.subList(1, command.size()));
            return spawn.applyAsInt(SHELL, viaShell);
        }
    }

    private static boolean isText(Bytes file) {
        try (Memory memory = new Memory()) {
            int descriptor = Libc.OPEN.attempt(memory.string(file), Descriptors.READ_ONLY | Descriptors.CLOEXEC);
            if (descriptor < 0) {
                return false;
            }
            long start = memory.allocate(SAMPLE_BYTES);
            int count = Libc.READ.attempt(descriptor, start, SAMPLE_BYTES);
            Descriptors.close(descriptor);
            return count >= 0 && Native.read(start, count).indexOf('\0', 0) < 0;
        }
    }
}
