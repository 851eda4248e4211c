package dev.muster.core.protocol;

import dev.muster.core.Bytes;
import java.util.function.Consumer;

/** Sends a stream of numbered chunks to {@link ChunkReceiver}s. It reads no more than a window ahead of the slowest. */
public final class ChunkSender {
    /** Where the chunks come from. */
    public interface Source {
        /** Calls are answered later and in order. An empty chunk follows the last one. */
        void next(Consumer<Bytes> chunk);

        /** No answer comes after this. */
        void close();
    }

    /** One part of the stream. An empty one ends it. */
    public record Chunk(long number, Bytes content) {}

    private final Source source;
    private final CreditWindow window;
    private final Consumer<Chunk> send;
    private boolean stopped;

    /** {@code send} must bring a chunk to every receiver of the window, which counts in chunks. */
    public ChunkSender(Source source, CreditWindow window, Consumer<Chunk> send) {
        this.source = source;
        this.window = window;
        this.send = send;
    }

    public void start() {
        fillWindow();
    }

    public void acknowledged(int receiver, long written) {
        window.acknowledged(receiver, written);
        fillWindow();
    }

    /** Stops waiting for a receiver that is gone or wants no more. */
    public void remove(int receiver) {
        window.remove(receiver);
        fillWindow();
    }

    public void stop() {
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
