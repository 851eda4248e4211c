package dev.muster.sim;

import dev.muster.core.Loop;
import dev.muster.runtime.UserTerminal;
import java.util.function.Consumer;

/** A terminal that nobody types at. */
record SimTerminal(Loop loop, Consumer<String> messages) implements UserTerminal {
    @Override
    public void say(String message) {
        messages.accept(message);
    }

    @Override
    public void sayPastStuckOutput(String message) {
        say(message);
    }

    @Override
    public void whenWritten(Runnable callback) {
        loop.post(callback);
    }

    @Override
    public void showProgress(String line) {}
}
