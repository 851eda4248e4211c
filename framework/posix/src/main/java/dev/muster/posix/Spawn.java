package dev.muster.posix;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntBiFunction;

/** Starts a process as a fresh one would be: in a session of its own, with default signals and no stray descriptor. */
public final class Spawn {
    private static final int NO_COPY = -1;
    private static final int SETSIGDEF = 0x04;
    private static final int SETSIGMASK = 0x08;
    private static final int SETSID = 0x80;
    private static final int SAMPLE_BYTES = 80;
    private static final Bytes SHELL = Bytes.utf8("/bin/sh");

    private static final long ATTRIBUTES = attributes(new Memory());

    private Spawn() {}

    private static long attributes(Memory lasting) {
        long attributes = lasting.allocate(512);
        long[] allSignals = new long[16];
        Arrays.fill(allSignals, -1);
        Libc.POSIX_SPAWNATTR_INIT.call(attributes);
        Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSIGDEF | SETSIGMASK | SETSID);
        Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(attributes, lasting.longs(allSignals));
        return attributes;
    }

    /**
     * Blocks until the program is loaded.
     *
     * @param descriptors what become the child's 0, 1, 2 and so on; each is in its place already, or above them all
     * @return the process id
     * @throws Errno if it cannot be started
     */
    public static int start(
            Bytes program, List<Bytes> command, Environment environment, Bytes directory, int... descriptors) {
        return startWithCopy(program, command, environment, directory, NO_COPY, descriptors);
    }

    /** The child also has the last of the descriptors under the number {@code copy}, if that is above them. */
    static int startWithCopy(
            Bytes program, List<Bytes> command, Environment environment, Bytes directory, int copy, int[] descriptors) {
        try (Memory memory = new Memory()) {
            long actions = memory.allocate(128);
            Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
            try {
                for (int target = 0; target < descriptors.length; target++) {
                    addCopy(actions, descriptors[target], target);
                }
                Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.call(actions, descriptors.length);
                if (copy >= descriptors.length) {
                    addCopy(actions, descriptors.length - 1, copy);
                }
                Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP.call(actions, memory.string(directory));
                return orByShell(
                        program, command, (file, arguments) -> spawn(memory, file, arguments, environment, actions));
            } finally {
                Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
            }
        }
    }

    private static void addCopy(long actions, int source, int target) {
        int error = (int) Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, source, target);
        if (error != 0) {
            throw new Errno("posix_spawn_file_actions_adddup2", error);
        }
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

    private static int spawn(Memory memory, Bytes program, List<Bytes> command, Environment environment, long actions) {
        long pid = memory.allocate(4);
        long[] arguments = {
            pid,
            memory.string(program),
            actions,
            ATTRIBUTES,
            memory.strings(command),
            memory.strings(environment.entries())
        };
        int error = (int) Libc.POSIX_SPAWN.call(arguments);
        if (error != 0) {
            throw new Errno("posix_spawn", error);
        }
        return Native.intAt(pid);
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
