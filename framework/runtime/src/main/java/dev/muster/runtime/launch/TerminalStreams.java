package dev.muster.runtime.launch;

import dev.muster.core.Bytes;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.runtime.UserTerminal;
import dev.muster.services.JobStreams;

/** The user's streams as a job's components see them. The listener hears of a write that failed. */
public final class TerminalStreams implements JobStreams {
    private final UserTerminal terminal;
    private final Sink.Listener listener;

    public TerminalStreams(UserTerminal terminal, Sink.Listener listener) {
        this.terminal = terminal;
        this.listener = listener;
    }

    @Override
    public void writeOutput(Bytes data, Runnable written) {
        terminal.write(Output.Channel.STDOUT, data, listener, written);
    }

    @Override
    public void writeErrors(Bytes data, Runnable written) {
        terminal.write(Output.Channel.STDERR, data, listener, written);
    }

    @Override
    public boolean areJoined() {
        return terminal.hasJoinedStreams();
    }

    @Override
    public void whenWritten(Runnable callback) {
        terminal.whenWritten(callback);
    }
}
