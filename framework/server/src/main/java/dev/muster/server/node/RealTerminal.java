package dev.muster.server.node;

import dev.muster.posix.StandardStreams;
import dev.muster.runtime.UserTerminal;

/** This process's standard streams, for the head. */
final class RealTerminal implements UserTerminal {
    private final StandardStreams streams;

    RealTerminal(StandardStreams streams) {
        this.streams = streams;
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
