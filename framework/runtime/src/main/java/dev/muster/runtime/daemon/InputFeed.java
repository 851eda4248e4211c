package dev.muster.runtime.daemon;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.protocol.CreditWindow;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.protocol.LaunchMessages.InputCredit;
import dev.muster.runtime.protocol.LaunchMessages.InputData;
import dev.muster.runtime.protocol.LaunchMessages.InputUnwanted;
import dev.muster.runtime.protocol.LaunchSpec;
import java.util.HashMap;
import java.util.Map;

/** Writes forwarded standard input to a node's ranks, and gives the head credit as the slowest takes it. */
final class InputFeed {
    private static final class Reader {
        final Conduit pipe;
        long taken;

        Reader(Conduit pipe) {
            this.pipe = pipe;
        }
    }

    private final TypedMessenger channel;
    private final Map<Integer, Reader> readers = new HashMap<>();
    private final CreditWindow.Acknowledger credit;
    private int notStarted;
    private long received;
    private long takenByAll;

    InputFeed(TypedMessenger channel, int readerCount) {
        this.channel = channel;
        this.notStarted = readerCount;
        credit = new CreditWindow.Acknowledger(
                LaunchSpec.INPUT_WINDOW_BYTES, taken -> channel.sendToHead(new InputCredit(taken)));
        channel.listen(InputData.class, (_, message) -> write(message.data()));
    }

    void add(int rank, Conduit pipe) {
        readers.put(rank, new Reader(pipe));
        skip();
    }

    /** A rank that was to read has not started. */
    void skip() {
        if (--notStarted == 0) {
            channel.sendToHead(readers.isEmpty() ? new InputUnwanted() : new InputCredit(0));
        }
    }

    void remove(int rank) {
        Reader reader = readers.remove(rank);
        if (reader != null) {
            reader.pipe.close();
            acknowledge();
        }
    }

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
                    acknowledge();
                });
            }
        }
    }

    private void acknowledge() {
        if (!readers.isEmpty()) {
            long slowest = Long.MAX_VALUE;
            for (Reader reader : readers.values()) {
                slowest = Math.min(slowest, reader.taken);
            }
            credit.consumed(slowest - takenByAll);
            takenByAll = slowest;
        } else if (notStarted == 0) {
            channel.sendToHead(new InputUnwanted());
        }
    }
}
