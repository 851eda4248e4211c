package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.process.DescriptorLimit;
import dev.muster.posix.process.Limit;
import dev.muster.posix.process.ThisProcess;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A umask and soft limits for children. This process is never under them, not even for a moment, since its other threads
 * write the files of other jobs. The compiled stub sets them in the child; without it, other programs have to.
 */
public final class ChildLimits {
    private static final long STUB_SPAWN = Native.find("muster_spawn");
    private static final long END = -1;
    private static final int OWN_UMASK = -1;

    static final int NO_COPY = -1;
    static final ChildLimits INHERITED = new ChildLimits(OWN_UMASK, Map.of());

    private final int umask;
    private final Map<Limit, Long> softLimits;
    private final boolean takesTerminal;

    /** A limit that is left out is inherited, and none goes above this process's hard one. */
    public ChildLimits(int umask, Map<Limit, Long> softLimits) {
        this(umask, softLimits, false);
    }

    private ChildLimits(int umask, Map<Limit, Long> softLimits, boolean takesTerminal) {
        this.umask = umask;
        this.softLimits = softLimits;
        this.takesTerminal = takesTerminal;
    }

    /** Returns the same limits, for a child whose standard input becomes its controlling terminal. */
    public ChildLimits controlledByInput() {
        return new ChildLimits(umask, softLimits, true);
    }

    /**
     * Does what {@link Spawn#start} does, under these limits.
     *
     * @param copy if it is above the descriptors, a second number under which the child has the last of them
     */
    public int spawn(
            Bytes program, List<Bytes> command, Environment environment, Bytes directory, int copy, int[] descriptors) {
        if (STUB_SPAWN == 0) {
            return DescriptorLimit.whileUnchanged(
                    () -> spawnWithoutStub(program, command, environment, directory, copy, descriptors));
        }
        return Spawn.orByShell(program, command, (file, arguments) -> {
            long[] sources = new long[descriptors.length + 1];
            Arrays.setAll(sources, i -> i < descriptors.length ? descriptors[i] : END);
            try (Memory memory = new Memory()) {
                long child = memory.longs(
                        memory.string(file),
                        memory.strings(arguments),
                        memory.strings(environment.entries()),
                        memory.string(directory),
                        memory.longs(sources),
                        umask,
                        memory.longs(resourcesAndValues()),
                        copy,
                        takesTerminal ? 1 : 0);
                int pid = (int) Native.call(STUB_SPAWN, child);
                if (pid < 0) {
                    throw new Errno("spawn", -pid);
                }
                return pid;
            }
        });
    }

    private long[] resourcesAndValues() {
        long[] pairs = new long[2 * softLimits.size() + 1];
        int next = 0;
        for (Map.Entry<Limit, Long> limit : softLimits.entrySet()) {
            pairs[next++] = limit.getKey().resource();
            pairs[next++] = Limit.toNative(limit.getValue());
        }
        pairs[next] = END;
        return pairs;
    }

    private int spawnWithoutStub(
            Bytes program, List<Bytes> command, Environment environment, Bytes directory, int copy, int[] descriptors) {
        List<Bytes> wrappers = new ArrayList<>();
        boolean otherUmask = umask != OWN_UMASK && umask != OwnUmask.VALUE;
        boolean onThread = otherUmask && PosixSpawn.separateThread();
        if (otherUmask && !onThread) {
            // Bash passes on more of the environment, but a host that was sent a copy of Muster may have none.
            for (String word : Programs.isExecutable(Bytes.utf8("/bin/bash"))
                    ? List.of("/bin/bash", "-pc", "umask $0 && exec -- \"$@\"")
                    : List.of("/bin/sh", "-c", "umask $0 && exec \"$@\"")) {
                wrappers.add(Bytes.utf8(word));
            }
            wrappers.add(Bytes.utf8(Integer.toOctalString(umask)));
        }
        wrappers.addAll(prlimitCommand());
        if (onThread) {
            Libc.UMASK.call(umask);
        }
        try {
            // A file that cannot be executed goes unwrapped, for the exact error.
            if (wrappers.isEmpty() || !Programs.isExecutable(program)) {
                return PosixSpawn.start(program, command, environment, directory, copy, descriptors, takesTerminal);
            }
            // A wrapper looks for argv[0] on PATH.
            boolean findsIt = environment.bytes("PATH") != null
                    && Programs.findOnPath(command.getFirst(), environment, directory)
                            .filter(program::equals)
                            .isPresent();
            wrappers.add(findsIt ? command.getFirst() : program);
            wrappers.addAll(command.subList(1, command.size()));
            return PosixSpawn.start(
                    wrappers.getFirst(), wrappers, environment, directory, copy, descriptors, takesTerminal);
        } finally {
            if (onThread) {
                Libc.UMASK.call(OwnUmask.VALUE);
            }
        }
    }

    /** Returns no words if the child can inherit every limit. */
    private List<Bytes> prlimitCommand() {
        List<Bytes> words = new ArrayList<>();
        softLimits.forEach((limit, soft) -> {
            long allowed = Math.min(soft, limit.hard());
            if (allowed != limit.soft()) {
                words.add(Bytes.utf8(limit.prlimitArgument(allowed)));
            }
        });
        if (!words.isEmpty()) {
            words.addFirst(Programs.findOnPath(Bytes.utf8("prlimit"), new Environment(), Bytes.utf8("/"))
                    .orElseThrow(() -> new Refusal(
                            "the ranks cannot be given your limits, since there is no program 'prlimit'",
                            "Install util-linux, or run Muster's libexec/make-cache where there is a C compiler.")));
            words.add(Bytes.utf8("--"));
        }
        return words;
    }

    /** Read at its first use. It never changes. */
    private static final class OwnUmask {
        static final int VALUE = ThisProcess.ownUmask();
    }
}
