package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A daemon's stream from its greeting on, without the banner that a login may print first. */
final class GreetedStream implements Conduit {
    private final Loop loop;
    private final Conduit stream;
    private Bytes readAhead = Bytes.EMPTY;

    private GreetedStream(Loop loop, Conduit stream) {
        this.loop = loop;
        this.stream = stream;
    }

    static void await(Loop loop, Conduit stream, Consumer<Conduit> greeted) {
        GreetedStream rest = new GreetedStream(loop, stream);
        stream.onReadable(() -> {
            if (rest.skipBanner()) {
                stream.onReadable(null);
                greeted.accept(rest);
            }
        });
    }

    private boolean skipBanner() {
        Bytes seen = readAhead.concat(Objects.requireNonNullElse(stream.read(), Bytes.EMPTY));
        int greeting = seen.toLatin1().indexOf(Plm.GREETING);
        int length = Plm.GREETING.length();
        readAhead = seen.slice(greeting >= 0 ? greeting + length : Math.max(0, seen.length() - length));
        return greeting >= 0;
    }

    @Override
    public void onReadable(@Nullable Runnable reader) {
        stream.onReadable(reader);
        if (reader != null && !readAhead.isEmpty()) {
            loop.post(reader);
        }
    }

    @Override
    public @Nullable Bytes read() {
        Bytes ahead = readAhead;
        readAhead = Bytes.EMPTY;
        return ahead.isEmpty() ? stream.read() : ahead;
    }

    @Override
    public void write(Bytes data) {
        stream.write(data);
    }

    @Override
    public void whenWritten(Runnable callback) {
        stream.whenWritten(callback);
    }

    @Override
    public void closeOutput() {
        stream.closeOutput();
    }

    @Override
    public void close() {
        stream.close();
    }
}
