package dev.muster.runtime.preload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.ChunkSender;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.testkit.TestNetwork;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The protocol alone, on a chain of three daemons whose disks the test works by hand. */
class PreloadSenderTest {
    private static final int CHUNKS = 100;

    private final VirtualLoop loop = new VirtualLoop();
    private final TestNetwork network = new TestNetwork(loop, TestNetwork.tree(3, member -> member - 1), 1);
    private final List<FakeDisk> disks = List.of(new FakeDisk(), new FakeDisk(), new FakeDisk());
    private final List<PreloadReceiver> receivers = new ArrayList<>();
    private final Set<Integer> whole = new HashSet<>();
    private final List<String> failures = new ArrayList<>();
    private int read;
    private boolean closed;

    private final class FakeDisk implements PreloadTarget, PreloadTarget.Folder {
        final List<Bytes> chunks = new ArrayList<>();
        Consumer<Refusal> failed = _ -> {};
        boolean stalled;

        @Override
        public Folder open(Node node, Set<Bytes> programs, Consumer<String> warn, Consumer<Refusal> onFailure) {
            failed = onFailure;
            return this;
        }

        @Override
        public Bytes path() {
            return Bytes.utf8("/landed");
        }

        @Override
        public void write(Bytes chunk, Runnable written) {
            chunks.add(chunk);
            if (!stalled) {
                loop.post(written);
            }
        }

        @Override
        public void remove(Runnable removed) {}
    }

    private PreloadSender send() {
        for (int i = 0; i < disks.size(); i++) {
            int daemon = i;
            Node node = new TestNode(daemon, loop).withFacility(disks.get(daemon));
            receivers.add(
                    new PreloadReceiver(node, network.messenger(daemon), true, e -> failures.add(e.getMessage())));
            receivers.getLast().start(Set.of(), _ -> {}, () -> whole.add(daemon));
        }
        PreloadSender sender = new PreloadSender(network.messenger(0), Ranges.below(3), new ChunkSender.Source() {
            @Override
            public void next(Consumer<Bytes> chunk) {
                loop.post(() -> {
                    if (!closed) {
                        chunk.accept(read == CHUNKS ? Bytes.EMPTY : Bytes.utf8("chunk " + read++));
                    }
                });
            }

            @Override
            public void close() {
                closed = true;
            }
        });
        loop.advance(Duration.ofMinutes(1));
        return sender;
    }

    @Test
    void eachChunkCrossesEachLinkOnce() {
        send();
        assertThat(whole).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(closed).isTrue();
        assertThat(disks.get(2).chunks).hasSize(CHUNKS + 1).isEqualTo(disks.get(0).chunks);
        assertThat(network.hops())
                .filteredOn(hop -> hop.tag().equals(TypedMessenger.tag(PreloadSender.PreloadChunk.class)))
                .hasSize(2 * (CHUNKS + 1));
    }

    @Test
    void aStalledDiskHoldsTheHeadBackUntilItsDaemonIsLost() {
        disks.get(2).stalled = true;
        PreloadSender sender = send();
        assertThat(read).isEqualTo(PreloadSender.WINDOW_CHUNKS);
        assertThat(whole).isEmpty();

        sender.lost(2);
        loop.advance(Duration.ofMinutes(1));
        assertThat(whole).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void aNodeThatFailsOrIsEndedHoldsNobodyBack() {
        disks.get(1).stalled = true;
        disks.get(2).stalled = true;
        send();
        disks.get(1).failed.accept(new Refusal("full", "Make room."));
        List<String> removals = new ArrayList<>();
        receivers.get(2).remove(() -> removals.add("gave up on a disk that hangs"));
        loop.advance(Duration.ofMinutes(1));

        assertThat(failures).containsExactly("full\nMake room.");
        assertThat(whole).containsExactly(0);
        assertThat(removals).hasSize(1);
    }
}
