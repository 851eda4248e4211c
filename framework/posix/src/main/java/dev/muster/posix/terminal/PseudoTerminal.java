package dev.muster.posix.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;

/**
 * The controlling terminal of a rank. The rank's side stays open here too. Otherwise a rank that redirects all of its streams would
 * end the terminal's output, and be hung up on.
 */
public final class PseudoTerminal {
    private final Descriptors.Pair ends;
    private final FdConduit conduit;
    private boolean closed;

    /** Takes a {@link Terminals#size}, and the bytes of {@link TerminalModes} or none. It refuses if the host has no terminal to give. */
    public PseudoTerminal(EpollLoop loop, int size, Bytes modes) {
        ends = Terminals.open(size)
                .orElseThrow(() -> new Refusal(
                        "the host has no pseudo-terminal for --tty, since /dev/ptmx cannot be opened",
                        "Mount /dev/pts there, or raise kernel.pty.max."));
        if (!modes.isEmpty()) {
            new TerminalModes(modes).applyTo(ends.theirs());
        }
        conduit = FdConduit.socket(loop, ends.ours());
        conduit.whenClosed(() -> {
            closed = true;
            Descriptors.close(ends.theirs());
        });
    }

    /** Both descriptors, which {@link #conduit} closes. */
    public Descriptors.Pair ends() {
        return ends;
    }

    /** It takes keys, and gives what the terminal shows. */
    public Conduit conduit() {
        return conduit;
    }

    /** If the size differs, the programs in the foreground get SIGWINCH. */
    public void resize(int size) {
        if (!closed) {
            Terminals.resize(ends.ours(), size);
        }
    }
}
