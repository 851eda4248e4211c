package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One daemon of a {@link CommandStarter}, with the launcher that runs it. */
interface StartedDaemon {
    /** The starter, as one daemon sees it. */
    interface Owner {
        /** Returns the launcher's command for these words, and starts the daemon's time. Or refuses. */
        Command attempt(List<String> words);

        /** Returns what errors call that command. */
        String nameOf(Command command);

        /** Starts the launcher, or refuses. */
        ChildProcess run(Command launcher);

        void greeted(@Nullable Conduit stream);

        /** Passes on a line of the daemon's log, and returns false for any other. */
        boolean takesLine(String line);

        void ended(String how);

        /** Nothing is left to wait for. */
        void gone();
    }

    /** Runs the command, to which it adds the index. Or refuses, having started nothing. */
    void start(List<String> command, Bytes briefing);

    /** The daemon has reached the one that started it. */
    default void cameUp() {}

    /** Asks the daemon to end. */
    void close();

    /** Kills the launcher, and returns what it and the daemon have said. */
    String kill();
}
