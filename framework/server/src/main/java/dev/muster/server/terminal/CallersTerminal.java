package dev.muster.server.terminal;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Terminals;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.OtherProcess;
import dev.muster.posix.terminal.TerminalModes;
import dev.muster.runtime.TerminalAccess;
import java.util.stream.IntStream;

/** The terminal on the standard input of the process in which a job was typed. */
abstract class CallersTerminal implements TerminalAccess {
    private final OtherProcess process;
    private final Bytes modes;

    /** Refuses unless the process has a terminal that it may take. */
    CallersTerminal(int pid) {
        process = new OtherProcess(pid);
        if (process.terminalSize(0).isEmpty()) {
            throw new Refusal(
                    "--tty needs a terminal, and standard input is none",
                    "Run it at a terminal, with no < and no pipe before it; ssh needs -t."
                            + " To restart a job without one, give --tty none.");
        }
        if (process.isInBackground()) {
            throw new Refusal(
                    "--tty needs the terminal, and Muster runs in the background",
                    "Run it in the foreground, with no &. Under timeout, give that --foreground.");
        }
        modes = modesOf(pid);
    }

    private static Bytes modesOf(int pid) {
        try {
            int terminal = Descriptors.open(
                    Bytes.utf8("/proc/" + pid + "/fd/0"),
                    Descriptors.WRITE_ONLY | Descriptors.NONBLOCK | Terminals.NO_CONTROLLING_TERMINAL);
            Bytes found = TerminalModes.of(terminal).map(TerminalModes::bytes).orElse(Bytes.EMPTY);
            Descriptors.close(terminal);
            return found;
        } catch (Errno e) {
            // As after su, which leaves the terminal to its first owner.
            return Bytes.EMPTY;
        }
    }

    /** An input that is named /dev/tty tells no size to another process, but the output or the errors may. */
    @Override
    public int size() {
        return IntStream.of(0, StandardStreams.OUTPUT, StandardStreams.ERROR)
                .map(stream -> process.terminalSize(stream).orElse(0))
                .filter(size -> size != 0)
                .findFirst()
                .orElse(0);
    }

    @Override
    public Bytes modes() {
        return modes;
    }
}
