package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.iof.Output;
import dev.muster.iof.Sink;
import dev.muster.posix.io.StandardStreams;
import dev.muster.runtime.UserTerminal;

/** This process's standard streams, for the head. */
final class RealTerminal implements UserTerminal {
    private final StandardStreams streams;

    RealTerminal(StandardStreams streams) {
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
}
