package dev.muster.posix;

import java.util.Optional;
import java.util.OptionalInt;

/** Terminals: the caller's, and those made for ranks so that their C library writes line by line. */
public final class Terminals {
    public static final int NO_CONTROLLING_TERMINAL = 0x100;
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
        try (Memory memory = new Memory()) {
            long size = memory.allocate(8);
            boolean terminal = Libc.IOCTL.attempt(descriptor, TIOCGWINSZ, size) == 0;
            return terminal ? OptionalInt.of(Native.intAt(size)) : OptionalInt.empty();
        }
    }

    /** Sets the {@link #size}. */
    public static void resize(int descriptor, int packedSize) {
        try (Memory memory = new Memory()) {
            long size = memory.allocate(8);
            Native.at(size, 4).putInt(packedSize);
            Libc.IOCTL.require(descriptor, TIOCSWINSZ, size);
        }
    }

    /** Returns a new terminal of that {@link #size}, unless the system has none left. */
    public static Optional<Descriptors.Pair> open(int packedSize) {
        int flags = Descriptors.READ_WRITE | NO_CONTROLLING_TERMINAL | Descriptors.CLOEXEC;
        try (Memory memory = new Memory()) {
            int ours = Libc.OPEN.attempt(memory.string("/dev/ptmx"), flags);
            if (ours < 0) {
                return Optional.empty();
            }
            Libc.UNLOCKPT.require(ours);
            int theirs = Libc.IOCTL.require(ours, TIOCGPTPEER, flags);
            resize(theirs, packedSize);
            return Optional.of(new Descriptors.Pair(ours, theirs));
        }
    }

    /** Returns a terminal of that {@link #size} that passes bytes unchanged, or a pipe if the system has none left. */
    public static Descriptors.Pair fromChild(int packedSize) {
        Optional<Descriptors.Pair> terminal = open(packedSize);
        if (terminal.isEmpty()) {
            return Descriptors.pipeFromChild();
        }
        try (Memory memory = new Memory()) {
            long settings = memory.allocate(128);
            Libc.TCGETATTR.require(terminal.get().theirs(), settings);
            Libc.CFMAKERAW.call(settings);
            Libc.TCSETATTR.require(terminal.get().theirs(), 0, settings);
            return terminal.get();
        }
    }
}
