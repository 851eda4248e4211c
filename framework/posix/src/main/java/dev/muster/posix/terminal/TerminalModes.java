package dev.muster.posix.terminal;

import dev.muster.core.Bytes;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** A terminal's modes as the kernel's {@code struct termios}, which unlike the C library's is the same on every host. */
public record TerminalModes(Bytes bytes) {
    private static final int TCGETS = 0x5401;
    private static final int TCSETS = 0x5402;
    private static final int LENGTH = 36;

    private static final int INPUT_FLAGS = 0;
    private static final int OUTPUT_FLAGS = 4;
    private static final int LOCAL_FLAGS = 12;
    private static final int VTIME = 22;
    private static final int VMIN = 23;

    /** IGNBRK, BRKINT, PARMRK, ISTRIP, INLCR, IGNCR, ICRNL, IUCLC and IXON. */
    private static final int CHANGING_INPUT = 0x1 | 0x2 | 0x8 | 0x20 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400;

    /** ISIG, ICANON, ECHO, ECHONL and IEXTEN. */
    private static final int ACTING_ON_KEYS = 0x1 | 0x2 | 0x8 | 0x40 | 0x8000;

    private static final int OPOST = 0x1;

    /** Returns nothing if it is no terminal, or one that has hung up. */
    public static Optional<TerminalModes> of(int descriptor) {
        try (Memory memory = new Memory()) {
            long modes = memory.allocate(LENGTH);
            return Libc.IOCTL.attempt(descriptor, TCGETS, modes) == 0
                    ? Optional.of(new TerminalModes(Native.read(modes, LENGTH)))
                    : Optional.empty();
        }
    }

    /** Keys that wait in the terminal are kept. A terminal that has hung up takes no notice. */
    void applyTo(int descriptor) {
        try (Memory memory = new Memory()) {
            Libc.IOCTL.attempt(descriptor, TCSETS, memory.string(bytes));
        }
    }

    /** Each key is read at once and unchanged, with no echo and no signal. Output is treated as before. */
    TerminalModes withRawKeys() {
        byte[] raw = without(INPUT_FLAGS, CHANGING_INPUT)
                .without(LOCAL_FLAGS, ACTING_ON_KEYS)
                .bytes
                .toArray();
        raw[VTIME] = 0;
        raw[VMIN] = 1;
        return new TerminalModes(Bytes.wrap(raw));
    }

    TerminalModes withRawOutput() {
        return without(OUTPUT_FLAGS, OPOST);
    }

    private TerminalModes without(int offset, int flags) {
        ByteBuffer changed = ByteBuffer.wrap(bytes.toArray()).order(ByteOrder.nativeOrder());
        changed.putInt(offset, changed.getInt(offset) & ~flags);
        return new TerminalModes(Bytes.wrap(changed.array()));
    }
}
