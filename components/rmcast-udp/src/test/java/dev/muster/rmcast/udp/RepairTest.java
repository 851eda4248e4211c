package dev.muster.rmcast.udp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.rmcast.Delivery;
import dev.muster.testkit.RmcastRanks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RepairTest {
    @Property(seed = "1", tries = 60)
    void everyMessageArrivesOnceAndInOrder(
            @ForAll long seed,
            @ForAll @IntRange(max = 50) int lossPercent,
            @ForAll @IntRange(min = 1, max = 40) int window) {
        FaultyNetwork network = new FaultyNetwork(seed, lossPercent);
        RmcastRanks job = new RmcastRanks(
                network,
                4,
                seed,
                node -> node.withParameter("rmcast_udp_datagram_size", "256")
                        .withParameter("rmcast_udp_window", Integer.toString(window))
                        .withParameter("rmcast_base_queue", "2000"));
        job.subscribe(1, 1, 2);
        Random random = new Random(seed);
        List<List<Delivery>> sent = List.of(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < 40; i++) {
            if (i == 20) {
                job.subscribe(1, 3);
            }
            int sender = i % 2;
            sent.get(sender).add(job.send(sender, 1, i / 2, random.nextInt(900)));
            job.runFor(Duration.ofMillis(random.nextInt(10)));
        }
        job.flush(0);
        job.flush(1);
        assertThat(job.rank(1).deliveries()).isEqualTo(sent.get(0));
        for (int sender : new int[] {0, 1}) {
            assertThat(from(sender, job.rank(2))).isEqualTo(sent.get(sender));
            List<Delivery> late = from(sender, job.rank(3));
            assertThat(late)
                    .hasSizeGreaterThanOrEqualTo(10)
                    .isEqualTo(sent.get(sender).subList(20 - late.size(), 20));
        }
        assertThat(network.sent).allMatch(datagram -> datagram.length() <= 256);
    }

    @Test
    void theLastMessageIsRepairedWithoutAFlush() {
        FaultyNetwork network = new FaultyNetwork(1, 100);
        RmcastRanks job = pair(network);
        Delivery only = job.send(0, 1, 0, 10);
        job.runUntil(() -> !network.sent.isEmpty());
        network.lossPercent = 0;
        job.runFor(Duration.ofSeconds(1));
        assertThat(job.rank(1).deliveries()).containsExactly(only);
    }

    @Test
    void aNetworkWithoutMulticastIsNamedAtBothEndsAndNotFlooded() {
        FaultyNetwork network = new FaultyNetwork(1, 100);
        RmcastRanks job = pair(network);
        job.send(0, 1, 0, 1_000_000);
        job.runFor(Duration.ofSeconds(9));
        assertThat(job.rank(0).failures()).isEmpty();
        job.runFor(Duration.ofSeconds(2));
        assertThat(job.rank(0).failures())
                .singleElement()
                .asString()
                .contains("no multicast arrives from rank 0 on head to rank 1", "--mca rmcast tree");
        assertThat(job.rank(1).failures()).isEqualTo(job.rank(0).failures());
        assertThat(new HashSet<>(network.sent)).hasSize(64);
    }

    @Test
    void aGapThatStaysIsAnError() {
        FaultyNetwork network = new FaultyNetwork(1, 0);
        RmcastRanks job = pair(network);
        job.send(0, 1, 0, 10);
        job.flush(0);
        network.lossPercent = 100;
        job.send(0, 1, 1, 10);
        job.runFor(Duration.ofSeconds(11));
        assertThat(job.rank(1).failures())
                .singleElement()
                .asString()
                .contains("a gap", "cannot be repaired", "--mca rmcast tree");
    }

    @Test
    void aReceiverThatIsPausedIsNotBlamed() {
        RmcastRanks job = pair(new FaultyNetwork(1, 0));
        job.send(0, 1, 0, 10);
        job.flush(0);
        job.network().silence(1);
        job.send(0, 1, 1, 10);
        job.runFor(Duration.ofSeconds(60));
        assertThat(job.rank(0).failures()).isEmpty();
    }

    @Test
    void aRecordingOfAnEarlierEpochAndNoiseAreIgnored() {
        FaultyNetwork earlier = new FaultyNetwork(1, 0);
        RmcastRanks first = pair(earlier);
        first.send(0, 1, 0, 10);
        first.flush(0);

        FaultyNetwork network = new FaultyNetwork(1, 100);
        RmcastRanks again = new RmcastRanks(network, 2, 1, node -> {
            // Test nodes are seeded alike, which real ones are not.
            Bytes _ = node.random(1);
            return node;
        });
        again.subscribe(1, 1);
        Delivery fresh = again.send(0, 1, 0, 20);
        again.runUntil(() -> !network.sent.isEmpty());
        earlier.sent.forEach(network::inject);
        network.inject(Bytes.EMPTY);
        network.inject(Bytes.wrap(new byte[100]));
        network.lossPercent = 0;
        again.flush(0);
        assertThat(again.rank(1).deliveries()).containsExactly(fresh);
    }

    private static RmcastRanks pair(FaultyNetwork network) {
        RmcastRanks job = new RmcastRanks(network, 2, 1, node -> node);
        job.subscribe(1, 1);
        return job;
    }

    private static List<Delivery> from(int sender, RmcastRanks.Rank receiver) {
        return receiver.deliveries().stream()
                .filter(each -> each.sender() == sender)
                .toList();
    }
}
