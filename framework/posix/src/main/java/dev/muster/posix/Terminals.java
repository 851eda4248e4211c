package dev.muster.posix;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/** Terminals: the caller's, and those made for ranks so that their C library writes line by line. */
public final class Terminals {
    private static final int NO_CONTROLLING_TERMINAL = 0x100;
    private static final int TIOCGWINSZ = 0x5413;
    private static final int TIOCSWINSZ = 0x5414;
    private static final int TIOCGPTPEER = 0x5441;

    private Terminals() {}

    public static boolean isTerminal(int descriptor) {
        return (int) Libc.ISATTY.call(descriptor) == 1;
    }

    /** Whether using the terminal now would take it from the job that the user is working with. */
    public static boolean isInBackground(int descriptor) {
        int foreground = Libc.TCGETPGRP.attempt(descriptor);
        return foreground > 0 && foreground != (int) Libc.GETPGRP.call();
    }

    /** Returns the rows and the columns, packed as the kernel keeps them, or nothing if it is no terminal. */
    public static OptionalInt size(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(8, 4);
            boolean terminal = Libc.IOCTL.attempt(descriptor, TIOCGWINSZ, size.address()) == 0;
            return terminal ? OptionalInt.of(size.get(JAVA_INT, 0)) : OptionalInt.empty();
        }
    }

    /** Returns a terminal of that {@link #size} that passes bytes unchanged, or a pipe if the system has none left. */
    public static Descriptors.Pair fromChild(int packedSize) {
        int flags = Descriptors.READ_WRITE | NO_CONTROLLING_TERMINAL | Descriptors.CLOEXEC;
        try (Arena arena = Arena.ofConfined()) {
            int ours = Libc.OPEN.attempt(Native.string(arena, "/dev/ptmx"), flags);
            if (ours < 0) {
                return Descriptors.pipeFromChild();
            }
            Libc.UNLOCKPT.require(ours);
            int theirs = Libc.IOCTL.require(ours, TIOCGPTPEER, flags);
            MemorySegment settings = arena.allocate(128, 4);
            Libc.TCGETATTR.require(theirs, settings.address());
            Libc.CFMAKERAW.call(settings.address());
            Libc.TCSETATTR.require(theirs, 0, settings.address());
            MemorySegment size = arena.allocate(8, 4);
            size.set(JAVA_INT, 0, packedSize);
            Libc.IOCTL.require(theirs, TIOCSWINSZ, size.address());
            return new Descriptors.Pair(ours, theirs);
        }
    }
}
