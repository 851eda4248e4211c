package dev.muster.server.node;

import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Libc;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.socket.DescriptorOffer;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;

/** Makes the head's standard input that of a daemon on the same machine, whose rank can then inherit it. */
final class SharedInput {
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);
    private static final int NAME_BYTES = 16;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final int FIRST_FREE = 3;

    private SharedInput() {}

    /** In the head: returns the name under which its input is offered. */
    static String offer(EpollLoop loop) {
        String name = "muster-input-"
                + HexFormat.of().formatHex(ThisProcess.random(NAME_BYTES).toArray());
        try {
            DescriptorOffer.open(loop, name, 0);
        } catch (Errno e) {
            // The daemon finds nothing under the name, and reports that.
        }
        return name;
    }

    /** In the daemon: takes that input as its own, and returns the descriptor to which its former input has moved. */
    static int take(String name) throws IOException {
        int taken = DescriptorOffer.take(name, TIME_TO_ANSWER);
        try {
            int former = Libc.FCNTL.require(0, F_DUPFD_CLOEXEC, FIRST_FREE);
            Libc.DUP2.require(taken, 0);
            return former;
        } catch (Errno e) {
            throw new IOException(Errno.describe(e.number()), e);
        } finally {
            Descriptors.close(taken);
        }
    }
}
