package dev.muster.sim;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import org.jspecify.annotations.Nullable;

/** A stream that carries nothing but its end. */
final class QuietPipe implements Conduit {
    private @Nullable Loop loop;
    private @Nullable Runnable reader;
    private boolean ended;

    QuietPipe readBy(Loop readersLoop) {
        loop = readersLoop;
        return this;
    }

    void end() {
        ended = true;
        wakeReader();
    }

    private void wakeReader() {
        if (ended && reader != null && loop != null) {
            loop.post(() -> {
                if (reader != null) {
                    reader.run();
                }
            });
        }
    }

    @Override
    public void onReadable(@Nullable Runnable newReader) {
        reader = newReader;
        wakeReader();
    }

    @Override
    public @Nullable Bytes read() {
        return ended ? null : Bytes.EMPTY;
    }

    @Override
    public void write(Bytes data) {}

    @Override
    public void whenWritten(Runnable callback) {
        requireNonNull(loop).post(callback);
    }

    @Override
    public void closeOutput() {}

    @Override
    public void close() {
        reader = null;
    }
}
