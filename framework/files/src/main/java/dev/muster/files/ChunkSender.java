package dev.muster.files;

import dev.muster.core.Bytes;
import dev.muster.core.protocol.CreditWindow;
import java.util.function.Consumer;

/** Sends a stream of numbered chunks to {@link ChunkReceiver}s. It reads no more than a window ahead of the slowest. */
final class ChunkSender {
    /** Where the chunks come from. */
    interface Source {
        /** Calls are answered later and in order. An empty chunk follows the last one. */
        void next(Consumer<Bytes> chunk);

        /** No answer comes after this. */
        void close();
    }

    /** One part of the stream. An empty one ends it. */
    record Chunk(long number, Bytes content) {}

    private final Source source;
    private final CreditWindow window;
    private final Consumer<Chunk> send;
    private boolean stopped;

    /** {@code send} must bring a chunk to every receiver of the window, which counts in chunks. */
    ChunkSender(Source source, CreditWindow window, Consumer<Chunk> send) {
        this.source = source;
        this.window = window;
        this.send = send;
    }

    void start() {
        fillWindow();
    }

    void acknowledged(int receiver, long written) {
        window.acknowledged(receiver, written);
        fillWindow();
    }

    /** Stops waiting for a receiver that is gone or wants no more. */
    void remove(int receiver) {
        window.remove(receiver);
        fillWindow();
    }

    void stop() {
        if (!stopped) {
            stopped = true;
            source.close();
        }
    }

    private void fillWindow() {
        if (!window.hasReceivers()) {
            stop();
        }
        while (!stopped && window.isOpen()) {
            long number = window.totalSent();
            window.sent(1);
            source.next(content -> {
                send.accept(new Chunk(number, content));
                if (content.isEmpty()) {
                    stop();
                }
            });
        }
    }
}
