package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.posix.StandardInput;
import dev.muster.posix.StandardStreams;
import dev.muster.runtime.UserTerminal;
import java.util.function.Consumer;

/** This process's standard streams, for the head. */
public final class RealTerminal implements UserTerminal {
    private final StandardStreams streams;
    private final StandardInput input;

    public RealTerminal(Node node) {
        streams = node.facility(StandardStreams.class);
        input = new StandardInput(node.loop());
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
    public void readInput(Consumer<Bytes> taker, Consumer<String> failed) {
        input.next(taker, failed);
    }
}
