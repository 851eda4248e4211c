package dev.muster.files;

import dev.muster.core.Bytes;
import dev.muster.core.protocol.CreditWindow;
import java.util.function.Consumer;

/** Takes the chunks of a {@link ChunkSender}, and acknowledges each only after it has been written. */
final class ChunkReceiver {
    /** Where the chunks go. */
    interface Sink {
        /** Calls are answered later and in order. An empty chunk ends the stream. */
        void write(Bytes chunk, Runnable written);
    }

    private final Sink sink;
    private final CreditWindow.Acknowledger acknowledger;
    private final Runnable complete;
    private final Consumer<String> failed;
    private long expected;
    private boolean stopped;

    /** {@code complete} runs when the whole stream has been written. {@code failed} hears of a missing chunk. */
    ChunkReceiver(Sink sink, CreditWindow.Acknowledger acknowledger, Runnable complete, Consumer<String> failed) {
        this.sink = sink;
        this.acknowledger = acknowledger;
        this.complete = complete;
        this.failed = failed;
    }

    void received(ChunkSender.Chunk chunk) {
        if (stopped) {
            return;
        }
        if (chunk.number() != expected++) {
            stop();
            failed.accept("a part of the files was lost on the way");
            return;
        }
        boolean last = chunk.content().isEmpty();
        sink.write(chunk.content(), () -> {
            if (stopped) {
                return;
            }
            if (last) {
                complete.run();
            } else {
                acknowledger.consumed(1);
            }
        });
    }

    /** No chunk is taken and no callback runs after this. */
    void stop() {
        stopped = true;
    }
}
