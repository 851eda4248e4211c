package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.process.OtherProcess;
import dev.muster.posix.process.ProcessTable;
import dev.muster.posix.process.ThisProcess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Starts a process with the C library's {@code posix_spawn}, for an installation that lacks the compiled stub. */
final class PosixSpawn {
    private static final int SETSIGDEF = 0x04;
    private static final int SETSIGMASK = 0x08;
    private static final int SETSID = 0x80;
    private static final int CLONE_FS = 0x200;
    private static final int PATH_ONLY = 0x200000;
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;

    /** This is 0 before glibc 2.29. */
    private static final long ADD_CHDIR = Native.find("posix_spawn_file_actions_addchdir_np");

    /** This is 0 before glibc 2.34. */
    private static final long ADD_CLOSEFROM = Native.find("posix_spawn_file_actions_addclosefrom_np");

    private static final long ATTRIBUTES = attributes(new Memory());

    private PosixSpawn() {}

    private static long attributes(Memory lasting) {
        long attributes = lasting.allocate(512);
        long[] allSignals = new long[16];
        Arrays.fill(allSignals, -1);
        Libc.POSIX_SPAWNATTR_INIT.call(attributes);
        Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSIGDEF | SETSIGMASK | SETSID);
        Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(attributes, lasting.longs(allSignals));
        return attributes;
    }

    /** Gives this thread a umask and a working folder of its own. A container may forbid it. */
    static boolean separateThread() {
        return Libc.UNSHARE.attempt(CLONE_FS) == 0;
    }

    /** Takes the arguments of {@link ChildLimits#spawn}. */
    static int start(
            Bytes program,
            List<Bytes> command,
            Environment environment,
            Bytes directory,
            int copy,
            int[] descriptors,
            boolean takesTerminal) {
        try (Memory memory = new Memory()) {
            long actions = memory.allocate(128);
            Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
            try {
                for (int target = 0; target < descriptors.length; target++) {
                    addCopy(actions, descriptors[target], target);
                }
                if (takesTerminal) {
                    // The leader of a session gets the first terminal that it opens.
                    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDOPEN.call(
                            actions, descriptors.length, memory.string("/proc/self/fd/0"), Descriptors.READ_WRITE, 0);
                }
                addCloseFrom(actions, descriptors.length);
                if (copy >= descriptors.length) {
                    addCopy(actions, descriptors.length - 1, copy);
                }
                if (ADD_CHDIR == 0) {
                    return spawnInFolder(program, command, environment, directory, actions);
                }
                Native.call(ADD_CHDIR, actions, memory.string(directory));
                return spawn(program, command, environment, actions);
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

    private static void addCloseFrom(long actions, int first) {
        if (ADD_CLOSEFROM != 0) {
            Native.call(ADD_CLOSEFROM, actions, first);
            return;
        }
        // Every place in the table, and not only those in use, since other threads may open files meanwhile.
        int places = Integer.parseInt(
                ProcessTable.labelled("/proc/self/status", "FDSize:").orElseThrow());
        for (int descriptor = first; descriptor < places; descriptor++) {
            if ((int) Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSE.call(actions, descriptor) != 0) {
                // It is above the soft limit, so it can only have been inherited.
                Libc.FCNTL.call(descriptor, F_SETFD, FD_CLOEXEC);
            }
        }
    }

    /** The child inherits the folder from this thread, which goes there for a moment. */
    private static int spawnInFolder(
            Bytes program, List<Bytes> command, Environment environment, Bytes directory, long actions) {
        if (directory.equals(new OtherProcess(ThisProcess.id()).directory())) {
            return spawn(program, command, environment, actions);
        }
        if (!separateThread()) {
            List<Bytes> words = throughEnv(program, command, directory);
            // A file that cannot be executed goes unwrapped, for the exact error.
            return Programs.isExecutable(program)
                    ? spawn(words.getFirst(), words, environment, actions)
                    : spawn(program, command, environment, actions);
        }
        int former = Descriptors.open(Bytes.utf8("/proc/thread-self/cwd"), PATH_ONLY);
        try (Memory memory = new Memory()) {
            Libc.CHDIR.require(memory.string(directory));
            return spawn(program, command, environment, actions);
        } finally {
            Libc.FCHDIR.call(former);
            Descriptors.close(former);
        }
    }

    private static List<Bytes> throughEnv(Bytes program, List<Bytes> command, Bytes directory) {
        List<Bytes> words = new ArrayList<>(List.of(Bytes.utf8("/usr/bin/env"), Bytes.utf8("-C"), directory));
        if (program.indexOf('=', 0) >= 0) {
            // Env would take it for a variable.
            words.addAll(List.of(Bytes.utf8("/usr/bin/nice"), Bytes.utf8("-n0")));
        }
        words.add(program);
        words.addAll(command.subList(1, command.size()));
        return words;
    }

    private static int spawn(Bytes program, List<Bytes> command, Environment environment, long actions) {
        return Spawn.orByShell(program, command, (file, arguments) -> {
            try (Memory memory = new Memory()) {
                long pid = memory.allocate(4);
                int error = (int) Libc.POSIX_SPAWN.call(
                        pid,
                        memory.string(file),
                        actions,
                        ATTRIBUTES,
                        memory.strings(arguments),
                        memory.strings(environment.entries()));
                if (error != 0) {
                    throw new Errno("posix_spawn", error);
                }
                return Native.intAt(pid);
            }
        });
    }
}
