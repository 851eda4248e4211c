package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.WireWriter;
import java.util.HashMap;
import java.util.Map;

/** Writes forwarded standard input to a node's ranks, and tells the head how far it may read. */
final class InputFeed {
    static final long WANTS_NO_MORE = Long.MAX_VALUE;

    private static final long WINDOW_BYTES = 4 << 20;

    private static final class Reader {
        final Conduit pipe;
        long taken;

        Reader(Conduit pipe) {
            this.pipe = pipe;
        }
    }

    private final Channel channel;
    private final Map<Integer, Reader> readers = new HashMap<>();
    private int notStarted;
    private long received;
    private long granted;

    InputFeed(Channel channel, int readerCount) {
        this.channel = channel;
        this.notStarted = readerCount;
        channel.listen(Tags.INPUT, (head, message) -> write(message.rest()));
    }

    void add(int rank, Conduit pipe) {
        readers.put(rank, new Reader(pipe));
        notStarted--;
        grant();
    }

    /** A rank that was to read has not started. */
    void skip() {
        notStarted--;
        grant();
    }

    void remove(int rank) {
        Reader reader = readers.remove(rank);
        if (reader != null) {
            reader.pipe.close();
            grant();
        }
    }

    /** No bytes stand for the end. */
    private void write(Bytes data) {
        received += data.length();
        long end = received;
        for (Reader reader : readers.values()) {
            if (data.isEmpty()) {
                reader.pipe.closeOutput();
            } else {
                reader.pipe.write(data);
                reader.pipe.whenWritten(() -> {
                    reader.taken = end;
                    grant();
                });
            }
        }
    }

    private void grant() {
        long limit = notStarted > 0 ? 0 : WANTS_NO_MORE;
        for (Reader reader : readers.values()) {
            limit = Math.min(limit, reader.taken + WINDOW_BYTES);
        }
        if (limit >= granted + WINDOW_BYTES / 4 && granted != WANTS_NO_MORE) {
            granted = limit;
            channel.tellHead(Tags.INPUT_CREDIT, new WireWriter().number(limit));
        }
    }
}
