package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A conduit whose other side is the test. */
public final class TestConduit implements Conduit {
    private final Loop loop;
    private final Deque<Bytes> incoming = new ArrayDeque<>();
    private final List<Bytes> written = new ArrayList<>();
    private @Nullable Runnable reader;
    private @Nullable TestConduit otherEnd;
    private boolean inputEnded;
    private boolean endSeen;
    private boolean outputClosed;

    public TestConduit(Loop loop) {
        this.loop = loop;
    }

    /** Returns a conduit that takes the test's place as the other side. */
    public TestConduit otherEnd() {
        if (otherEnd == null) {
            otherEnd = new TestConduit(loop);
            otherEnd.otherEnd = this;
        }
        return otherEnd;
    }

    /** Gives the bytes of one read. */
    public void feed(Bytes data) {
        incoming.add(data);
        loop.post(this::callReader);
    }

    public void endInput() {
        inputEnded = true;
        loop.post(this::callReader);
    }

    /** Returns what was written since the last call. */
    public Bytes takeWritten() {
        Bytes all = Bytes.join(written);
        written.clear();
        return all;
    }

    public boolean isOutputClosed() {
        return outputClosed;
    }

    private void callReader() {
        if (reader != null && (!incoming.isEmpty() || (inputEnded && !endSeen))) {
            reader.run();
            loop.post(this::callReader);
        }
    }

    @Override
    public void onReadable(@Nullable Runnable reader) {
        this.reader = reader;
        loop.post(this::callReader);
    }

    @Override
    public @Nullable Bytes read() {
        if (!incoming.isEmpty()) {
            return incoming.remove();
        }
        endSeen = inputEnded;
        return inputEnded ? null : Bytes.EMPTY;
    }

    @Override
    public void write(Bytes data) {
        if (otherEnd == null) {
            written.add(data);
        } else if (!outputClosed) {
            otherEnd.feed(data);
        }
    }

    @Override
    public void whenWritten(Runnable callback) {
        loop.post(callback);
    }

    @Override
    public void closeOutput() {
        outputClosed = true;
        if (otherEnd != null) {
            otherEnd.endInput();
        }
    }

    @Override
    public void close() {
        closeOutput();
        reader = null;
    }
}
