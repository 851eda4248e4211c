package dev.muster.cli.text;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.signal.Signals;
import dev.muster.server.node.Invocation;

/** Writes to standard output. */
public final class Printer {
    private Printer() {}

    public static int printVersion(Invocation invocation) {
        return print("muster " + invocation.product().version() + "\n");
    }

    /** Writes a command's result, and returns its exit status. */
    public static int print(String text) {
        try {
            Descriptors.writeFully(StandardStreams.OUTPUT, Bytes.utf8(text));
            return 0;
        } catch (Errno e) {
            if (e.number() == Errno.EPIPE) {
                return 128 + Signals.PIPE;
            }
            throw new Refusal(
                    "cannot write to standard output: " + Errno.describe(e.number()),
                    "Free some room, or send it elsewhere.");
        }
    }
}
