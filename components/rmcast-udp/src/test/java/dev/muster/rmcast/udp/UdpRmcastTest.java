package dev.muster.rmcast.udp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.rmcast.Delivery;
import dev.muster.rmcast.Rmcast;
import dev.muster.testkit.RmcastContract;
import dev.muster.testkit.RmcastRanks;
import dev.muster.testkit.TestNode;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With real sockets, on loopback. */
class UdpRmcastTest extends RmcastContract {
    @Override
    protected Rmcast component() {
        return new UdpRmcast();
    }

    @Override
    protected TestNode equip(TestNode node) {
        return node.withParameter("rmcast_udp_interface", "lo")
                .withParameter("rmcast_udp_ttl", "0")
                .withParameter("rmcast_udp_timeout", "0");
    }

    @Test
    void twoJobsInOneGroupDoNotMix() {
        UnaryOperator<TestNode> sameGroup = node -> equip(node).withParameter("rmcast_udp_group", "239.192.0.7");
        // Their seeds, and so their streams' names, are equal: only the keys differ.
        try (RmcastRanks one = new RmcastRanks(component(), 2, 1, sameGroup);
                RmcastRanks other = new RmcastRanks(component(), 2, 1, sameGroup)) {
            for (RmcastRanks job : List.of(one, other)) {
                job.subscribe(1, 1);
                job.send(0, 1, 0, 1);
                job.flush(0);
            }
            Delivery first = one.send(0, 1, 1, 10);
            one.flush(0);
            Delivery second = other.send(0, 1, 1, 20);
            other.flush(0);
            assertThat(one.rank(1).deliveries()).hasSize(2).endsWith(first);
            assertThat(other.rank(1).deliveries()).hasSize(2).endsWith(second);
        }
    }

    @Test
    void anUnknownInterfaceIsNamed() {
        try (RmcastRanks job =
                new RmcastRanks(component(), 2, 1, node -> node.withParameter("rmcast_udp_interface", "nosuch0"))) {
            job.channels(1).subscribe(1, () -> {});
            job.runUntil(() -> !job.rank(1).failures().isEmpty());
            assertThat(job.rank(1).failures().getFirst()).contains("node1", "'nosuch0'", "--mca rmcast tree");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.1", "ff02::1", "group", ""})
    void aGroupMustBeMulticast(String text) {
        assertThatThrownBy(() -> UdpRmcast.GROUP.parse(text, "the test")).isInstanceOf(Refusal.class);
    }
}
