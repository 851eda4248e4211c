package dev.muster.posix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Starts a process as a fresh one would be: in a session of its own, with default signals and no stray descriptor. */
public final class Spawn {
    private static final int SETSIGDEF = 0x04;
    private static final int SETSIGMASK = 0x08;
    private static final int SETSID = 0x80;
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
        try (Arena arena = Arena.ofConfined()) {
            long actions = arena.allocate(128, 8).address();
            Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
            try {
                for (int target = 0; target < descriptors.length; target++) {
                    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, descriptors[target], target);
                }
                Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.call(actions, descriptors.length);
                Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP.call(actions, Native.string(arena, directory));
                return spawn(arena, program, command, environment, actions);
            } catch (Errno e) {
                if (e.number() != Errno.ENOEXEC || !isText(program)) {
                    throw e;
                }
                // A script with no #! line, which execvp and shells hand to sh.
                List<Bytes> viaShell = new ArrayList<>(List.of(SHELL, program));
                viaShell.addAll(command.subList(1, command.size()));
                return spawn(arena, SHELL, viaShell, environment, actions);
            } finally {
                Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
            }
        }
    }

    private static int spawn(Arena arena, Bytes program, List<Bytes> command, Environment environment, long actions) {
        long attributes = arena.allocate(512, 8).address();
        Libc.POSIX_SPAWNATTR_INIT.call(attributes);
        Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSIGDEF | SETSIGMASK | SETSID);
        Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(
                attributes, arena.allocate(128, 8).fill((byte) -1).address());
        MemorySegment pid = arena.allocate(4, 4);
        long[] arguments = {
            pid.address(),
            Native.string(arena, program),
            actions,
            attributes,
            Native.strings(arena, command),
            Native.strings(arena, environment.entries())
        };
        int error = (int) DescriptorLimit.underChildrensLimit(() -> Libc.POSIX_SPAWN.call(arguments));
        if (error != 0) {
            throw new Errno("posix_spawn", error);
        }
        return pid.get(JAVA_INT, 0);
    }

    private static boolean isText(Bytes file) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = Libc.OPEN.attempt(Native.string(arena, file), Descriptors.READ_ONLY | Descriptors.CLOEXEC);
            if (descriptor < 0) {
                return false;
            }
            long start = arena.allocate(SAMPLE_BYTES).address();
            int count = Libc.READ.attempt(descriptor, start, SAMPLE_BYTES);
            Descriptors.close(descriptor);
            return count >= 0 && Native.read(start, count).indexOf('\0', 0) < 0;
        }
    }
}
