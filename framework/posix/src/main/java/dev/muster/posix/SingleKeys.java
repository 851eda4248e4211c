package dev.muster.posix;

import dev.muster.core.Bytes;
import java.nio.ByteBuffer;

/** Has a terminal pass on each key at once, with no echo. Ctrl-C and Ctrl-Z remain signals. */
public final class SingleKeys {
    private static final int TERMIOS_BYTES = 60;
    private static final int LOCAL_FLAGS_OFFSET = 12;
    private static final int VTIME_OFFSET = 22;
    private static final int VMIN_OFFSET = 23;
    private static final int ICANON = 2;
    private static final int ECHO = 8;
    private static final int READ_BYTES = 256;

    private final int terminal;
    private Bytes before = Bytes.EMPTY;

    public SingleKeys(int terminal) {
        this.terminal = terminal;
    }

    /** Does nothing if it is no terminal. */
    public void begin() {
        try (Memory memory = new Memory()) {
            long modes = memory.allocate(TERMIOS_BYTES);
            if (before.isEmpty() && Libc.TCGETATTR.attempt(terminal, modes) == 0) {
                before = Native.read(modes, TERMIOS_BYTES);
                ByteBuffer fields = Native.at(modes, TERMIOS_BYTES);
                fields.putInt(LOCAL_FLAGS_OFFSET, fields.getInt(LOCAL_FLAGS_OFFSET) & ~(ICANON | ECHO));
                fields.put(VTIME_OFFSET, (byte) 0).put(VMIN_OFFSET, (byte) 1);
                Libc.TCSETATTR.attempt(terminal, 0, modes);
            }
        }
    }

    /** Gives the terminal its modes back. */
    public void end() {
        if (!before.isEmpty()) {
            try (Memory memory = new Memory()) {
                Libc.TCSETATTR.attempt(terminal, 0, memory.string(before));
            }
            before = Bytes.EMPTY;
        }
    }

    /** Blocks until keys come, and returns nothing if the terminal is gone. Another thread may call it. */
    public Bytes read() {
        try (Memory memory = new Memory()) {
            long buffer = memory.allocate(READ_BYTES);
            int readable = 1;
            int count = -Errno.EAGAIN;
            while (count == -Errno.EAGAIN && Descriptors.await(terminal, readable, -1)) {
                count = Libc.READ.attempt(terminal, buffer, READ_BYTES);
            }
            return count <= 0 ? Bytes.EMPTY : Native.read(buffer, count);
        }
    }
}
