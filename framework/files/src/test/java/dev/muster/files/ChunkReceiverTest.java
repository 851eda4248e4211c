package dev.muster.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.protocol.CreditWindow;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChunkReceiverTest {
    private final List<Runnable> writes = new ArrayList<>();
    private final List<String> events = new ArrayList<>();
    private final ChunkReceiver receiver = new ChunkReceiver(
            (_, written) -> writes.add(written),
            new CreditWindow.Acknowledger(4, total -> events.add("credit " + total)),
            () -> events.add("complete"),
            events::add);

    @Test
    void nothingIsAcknowledgedBeforeItIsWritten() {
        receiver.received(new ChunkSender.Chunk(0, Bytes.utf8("first")));
        receiver.received(new ChunkSender.Chunk(1, Bytes.EMPTY));
        assertThat(events).isEmpty();
        writes.forEach(Runnable::run);
        assertThat(events).containsExactly("credit 1", "complete");
    }

    @Test
    void aStreamThatLacksAChunkIsNeverComplete() {
        receiver.received(new ChunkSender.Chunk(0, Bytes.utf8("first")));
        receiver.received(new ChunkSender.Chunk(2, Bytes.utf8("third")));
        receiver.received(new ChunkSender.Chunk(3, Bytes.EMPTY));
        writes.forEach(Runnable::run);
        assertThat(events).containsExactly("a part of the files was lost on the way");
    }
}
