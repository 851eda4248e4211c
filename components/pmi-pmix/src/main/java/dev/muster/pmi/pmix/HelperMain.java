package dev.muster.pmi.pmix;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.helper.DaemonEndpoint;
import dev.muster.pmi.pmix.helper.DaemonSide;
import dev.muster.pmi.pmix.loader.LibraryChoice;
import dev.muster.pmi.pmix.server.Neighbours;
import dev.muster.pmi.pmix.server.PmixFolders;
import dev.muster.pmi.pmix.server.Server;
import dev.muster.posix.io.Shortage;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.AtExit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import java.nio.file.Path;
import java.util.List;

/** {@code muster pmix-helper JAVA_HOME FOLDER}: runs libpmix for the daemon at the other end of its input and output. */
public final class HelperMain {
    private record NeighboursInDaemon(DaemonSide daemon, List<Integer> nodeRanks) implements Neighbours {
        @Override
        public List<Integer> join(Runnable starter) {
            return nodeRanks;
        }

        @Override
        public void start(String job, Runnable started) {
            daemon.startNeighbour(job, started);
        }

        @Override
        public void leave() {}
    }

    private HelperMain() {}

    public static void main(String[] arguments) {
        if (arguments.length != 3) {
            System.err.print(
                    StandardStreams.prefixed("only a daemon starts 'muster pmix-helper'\nTry 'muster --help'."));
            ThisProcess.exit(Refusal.EXIT_STATUS);
        }
        Shortage.endProcessOnIt();
        // A scheduler sends these to every process of a step, and the ranks need PMIx until they have ended.
        for (int signal : new int[] {Signals.TERM, Signals.USR1, Signals.USR2}) {
            Signals.handle(signal, () -> {});
        }
        PmixFolders.useForServer(Path.of(arguments[2]));
        new DaemonEndpoint(HelperMain::open, Server::isRunning).serve(() -> {
            AtExit.run();
            ThisProcess.exit(0);
        });
    }

    private static PmixSession open(Node node, DaemonSide daemon, DaemonSide.Setup setup) {
        PmixFolders folders = PmixFolders.decode(daemon.host().scratch(), setup.folders());
        LibraryChoice choice = new LibraryChoice(node, daemon.host(), setup.libraries());
        return new PmixSession(node, daemon.host(), folders, choice, new NeighboursInDaemon(daemon, setup.nodeRanks()));
    }
}
