package dev.muster.posix.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.ForeignLine;
import dev.muster.posix.signal.Signals;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The terminal on this process's standard input, while a rank has it. Its keys are raw. Its output is raw only for the moment in which
 * the rank's bytes are written, so the lines of everyone else still begin at the left, even if they come through a pipe to tee.
 *
 * <p>Calls may block, and come on the thread that writes the standard streams. Any thread may call {@link #release}.
 */
public final class RawTerminal implements ForeignLine {
    private static final int INPUT = 0;
    private static final int F_GETFL = 3;
    private static final int ACCESS_MODE = 3;
    private static final int KEY_BYTES = 4096;

    /** How often the size and the modes are looked at. Only a controlling terminal would send signals about them. */
    private static final int LOOK_MS = 50;

    /** Is called on a thread of the terminal's own. */
    public interface Listener {
        void typed(Bytes keys);

        /** Takes a {@link Terminals#size}, first the present one. */
        void resized(int size);

        /** No more keys will come. */
        void lost(String why);
    }

    /** The time from {@link #take} to {@link #release}. */
    private record Use(TerminalModes saved, ModesGuardian guardian) {}

    private @Nullable Use use;
    private boolean showing;
    private boolean inMidLine;
    private int screen = -1;

    /** Makes the keys raw, and reads them until {@link #release}. */
    public void take(Listener listener) {
        release();
        try {
            awaitForeground();
            openScreen();
            Use begun = new Use(TerminalModes.of(INPUT).orElseThrow(RawTerminal::hungUp), new ModesGuardian());
            synchronized (this) {
                use = begun;
                setModes();
            }
            Thread reader = new Thread(() -> readKeys(begun, listener), "muster-keys");
            reader.setDaemon(true);
            reader.start();
        } catch (Refusal e) {
            listener.lost(String.valueOf(e.getMessage()));
        } catch (Errno e) {
            listener.lost("cannot take the terminal for --tty: " + e.getMessage());
        }
    }

    /** A job may be put in the background while it waits for its turn. The modes are then those of the shell's line editor. */
    private static void awaitForeground() {
        while (Terminals.isInBackground(INPUT)) {
            Libc.POLL.call(0, 0, LOOK_MS);
        }
    }

    private static Refusal hungUp() {
        return new Refusal("the terminal of --tty has hung up", "To outlast a login, run the job in tmux or screen.");
    }

    /** Input that comes from {@code </dev/tty} cannot be written to. After su, the terminal cannot be opened again. */
    private void openScreen() {
        if (screen < 0) {
            screen = (Libc.FCNTL.require(INPUT, F_GETFL) & ACCESS_MODE) == Descriptors.READ_WRITE
                    ? INPUT
                    : Descriptors.open(
                            Bytes.utf8("/proc/self/fd/0"), Descriptors.WRITE_ONLY | Terminals.NO_CONTROLLING_TERMINAL);
        }
    }

    /** Restores the modes, if they are raw. In the background they are the shell's, which has restored them. */
    public synchronized void release() {
        Use ended = use;
        use = null;
        if (ended != null) {
            if (!Terminals.isInBackground(INPUT)) {
                ended.saved.applyTo(INPUT);
            }
            ended.guardian.end();
        }
    }

    /** Writes what the rank's terminal shows, unchanged. */
    public void show(Bytes data) {
        setShowing(true);
        write(data);
        setShowing(false);
        inMidLine = !data.endsWith('\n') && !data.endsWith('\r');
    }

    @Override
    public void endBeforeWriteTo(int stream) {
        if (inMidLine && Terminals.isTerminal(stream)) {
            inMidLine = false;
            write(Bytes.utf8("\n"));
        }
    }

    private void write(Bytes data) {
        try {
            Descriptors.writeFully(screen, data);
        } catch (Errno e) {
            // The terminal has hung up or could not be taken, of which the listener hears.
            inMidLine = false;
        }
    }

    private synchronized void setShowing(boolean now) {
        showing = now;
        setModes();
    }

    /** It also makes the keys raw again after the job was stopped and the shell had the terminal. */
    private synchronized void setModes() {
        if (use != null && !Terminals.isInBackground(INPUT)) {
            TerminalModes raw = use.saved.withRawKeys();
            (showing ? raw.withRawOutput() : raw).applyTo(INPUT);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean isCurrent(Use mine) {
        return use == mine;
    }

    private void readKeys(Use mine, Listener listener) {
        // Otherwise a read that races with "bg" would stop the whole process.
        Signals.ignore(Signals.TTIN);
        try (Memory memory = new Memory()) {
            long keys = memory.allocate(KEY_BYTES);
            OptionalInt told = OptionalInt.empty();
            for (boolean ready = false;
                    isCurrent(mine);
                    ready = Descriptors.await(INPUT, EpollLoop.READABLE, LOOK_MS)) {
                if (Terminals.isInBackground(INPUT)) {
                    Libc.POLL.call(0, 0, LOOK_MS);
                    continue;
                }
                setModes();
                // Ahead of the keys, which may have been typed after the change.
                OptionalInt size = Terminals.size(INPUT);
                if (size.isPresent() && !size.equals(told)) {
                    told = size;
                    listener.resized(size.getAsInt());
                }
                int count = ready ? Libc.READ.attempt(INPUT, keys, KEY_BYTES) : -Errno.EAGAIN;
                if (count > 0) {
                    listener.typed(Native.read(keys, count));
                } else if (ready
                        && count != -Errno.EAGAIN
                        && TerminalModes.of(INPUT).isEmpty()) {
                    listener.lost(String.valueOf(hungUp().getMessage()));
                    return;
                }
            }
        }
    }
}
