package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.posix.io.StandardStreams;
import dev.muster.runtime.TerminalAccess;
import dev.muster.runtime.UserTerminal;
import dev.muster.server.terminal.OwnTerminal;

/** This process's standard streams, for the head. */
final class RealTerminal implements UserTerminal {
    private final Loop loop;
    private final StandardStreams streams;

    RealTerminal(Loop loop, StandardStreams streams) {
        this.loop = loop;
        this.streams = streams;
    }

    @Override
    public void write(Output.Channel channel, Bytes data, Sink.Listener listener, Runnable done) {
        int stream = channel == Output.Channel.STDOUT ? StandardStreams.OUTPUT : StandardStreams.ERROR;
        streams.writeRanksOutput(stream, data, listener::readerLeft, listener::failed, done);
    }

    @Override
    public boolean hasJoinedStreams() {
        return streams.areJoined();
    }

    @Override
    public void say(String message) {
        streams.say(message);
    }

    @Override
    public void sayPastStuckOutput(String message) {
        streams.sayPastStuckOutput(message);
    }

    @Override
    public void whenWritten(Runnable callback) {
        streams.whenWritten(callback);
    }

    @Override
    public void showProgress(String line) {
        streams.showProgress(line);
    }

    @Override
    public TerminalAccess access() {
        return OwnTerminal.of(loop, streams);
    }
}
