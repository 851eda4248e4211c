package dev.muster.server.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.child.Spawn;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.List;

/** {@code muster dvm start}: starts the head in a session of its own, and passes on its words until it is up. */
public final class DvmStarter {
    /** The command that makes a process a DVM's head. */
    public static final String HEAD_COMMAND = "dvm-head";

    /** The head's last byte if it is up. It then lets go of the pipe. */
    static final char UP = '\0';

    private DvmStarter() {}

    public static int start(Invocation invocation, List<Bytes> arguments) {
        Bytes launcher = Bytes.utf8(invocation.launcher());
        List<Bytes> command = new ArrayList<>(List.of(launcher, Bytes.utf8(HEAD_COMMAND)));
        command.addAll(arguments);
        // The head gives up if its input ends before it is up, as when this process is interrupted.
        Descriptors.Pair lifeline = Descriptors.pipeToChild();
        Descriptors.Pair words = Descriptors.pipeFromChild();
        int _ = Spawn.start(
                launcher,
                command,
                invocation.environment(),
                ThisProcess.directory(),
                lifeline.theirs(),
                words.theirs(),
                words.theirs());
        Descriptors.close(words.theirs());

        EpollLoop loop = new EpollLoop();
        Conduit head = FdConduit.reading(loop, words.ours());
        Bytes[] last = {Bytes.EMPTY};
        head.onReadable(() -> {
            Bytes said = head.read();
            if (said == null) {
                loop.stop();
            } else if (!said.isEmpty()) {
                last[0] = said;
                System.err.writeBytes(said.slice(0, said.length() - (said.endsWith(UP) ? 1 : 0))
                        .toArray());
            }
        });
        loop.run();
        if (last[0].isEmpty()) {
            throw new Refusal("the DVM's head was killed before it was up", "Start it again.");
        }
        return last[0].endsWith(UP) ? 0 : Refusal.EXIT_STATUS;
    }
}
