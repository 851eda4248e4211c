package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.rmcast.Delivery;
import dev.muster.rmcast.Rmcast;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every rmcast component must do. */
public abstract class RmcastContract {
    private static final int CHANNEL = 7;
    private static final int QUEUE = 100_000;

    private @Nullable RmcastRanks opened;

    protected RmcastContract() {}

    protected abstract Rmcast component();

    /** Sets the component's parameters. Virtual time races ahead of a real socket, so turn its deadlines off. */
    protected TestNode equip(TestNode node) {
        return node;
    }

    /** Seven ranks: 0 above 1 and 2, 1 above 3 and 4, and 2 above 5 and 6. */
    protected final RmcastRanks ranks() {
        if (opened == null) {
            opened = new RmcastRanks(
                    component(), 7, 1, node -> equip(node.withParameter(Rmcast.QUEUE.name(), Integer.toString(QUEUE))));
        }
        return opened;
    }

    @AfterEach
    final void closeRanks() {
        ranks().close();
    }

    @Test
    final void subscribersGetEachOtherRanksMessagesOnceAndInOrder() {
        ranks().subscribe(CHANNEL, 3, 4, 6);
        List<Delivery> from3 = new ArrayList<>();
        List<Delivery> from5 = new ArrayList<>();
        for (int length : new int[] {0, 1, 1400, 300_001, 17, 70_000, 0}) {
            from3.add(ranks().send(3, CHANNEL, from3.size(), length));
            from5.add(ranks().send(5, CHANNEL, from5.size(), length));
        }
        ranks().flush(3);
        ranks().flush(5);
        assertThat(ranks().rank(3).deliveries()).isEqualTo(from5);
        for (int receiver : new int[] {4, 6}) {
            List<Delivery> all = ranks().rank(receiver).deliveries();
            assertThat(all).filteredOn(each -> each.sender() == 3).isEqualTo(from3);
            assertThat(all).filteredOn(each -> each.sender() == 5).isEqualTo(from5);
        }
        for (int outsider : new int[] {0, 1, 2, 5}) {
            assertThat(ranks().rank(outsider).deliveries()).isEmpty();
        }
    }

    @Test
    final void channelsAreApart() {
        ranks().subscribe(1, 1);
        ranks().subscribe(2, 2);
        Delivery first = ranks().send(0, 1, 0, 10);
        Delivery second = ranks().send(0, 2, 0, 11);
        ranks().flush(0);
        assertThat(ranks().rank(1).deliveries()).containsExactly(first);
        assertThat(ranks().rank(2).deliveries()).containsExactly(second);
    }

    @Test
    final void aChannelWithoutReceiversHoldsNobodyBack() {
        for (int sequence = 0; sequence < 10; sequence++) {
            ranks().send(2, CHANNEL, sequence, QUEUE);
        }
        ranks().flush(2);
        ranks().subscribe(CHANNEL, 1);
        Delivery later = ranks().send(2, CHANNEL, 10, 5);
        ranks().flush(2);
        assertThat(ranks().rank(1).deliveries()).containsExactly(later);
    }

    @Test
    final void aLateSubscriberGetsWholeMessagesAndAllThatFollow() {
        ranks().subscribe(CHANNEL, 1);
        List<Delivery> sent = new ArrayList<>();
        while (sent.size() < 6) {
            sent.add(ranks().send(5, CHANNEL, sent.size(), 200_000));
        }
        ranks().runUntil(() -> !ranks().rank(1).deliveries().isEmpty());
        ranks().subscribe(CHANNEL, 3);
        sent.add(ranks().send(5, CHANNEL, sent.size(), 9));
        ranks().flush(5);
        List<Delivery> late = ranks().rank(3).deliveries();
        assertThat(late).isNotEmpty().isEqualTo(sent.subList(sent.size() - late.size(), sent.size()));
        assertThat(ranks().rank(1).deliveries()).isEqualTo(sent);
    }

    @Test
    final void aSlowReceiverPushesBack() {
        ranks().subscribe(CHANNEL, 1, 2);
        ranks().rank(2).hold();
        int[] accepted = {0};
        for (int i = 0; i < 30; i++) {
            ranks().channels(0).send(CHANNEL, 0, Bytes.wrap(new byte[QUEUE / 10]), () -> accepted[0]++);
        }
        ranks().runUntil(() -> ranks().rank(2).deliveries().size() >= 10);
        ranks().runFor(Duration.ofSeconds(30));
        assertThat(accepted[0]).isEqualTo(10);
        assertThat(ranks().rank(2).deliveries()).hasSize(10);
        ranks().rank(2).resume();
        ranks().flush(0);
        assertThat(ranks().rank(2).deliveries()).hasSize(30);
        assertThat(ranks().rank(0).failures()).isEmpty();
    }

    @Test
    final void aReceiverThatLeavesFreesTheSenderAndMayComeBack() {
        stallOn(4);
        ranks().channels(4).unsubscribe(CHANNEL);
        ranks().flush(0);
        ranks().rank(4).resume();
        ranks().subscribe(CHANNEL, 4);
        Delivery later = ranks().send(0, CHANNEL, 3, 1);
        ranks().flush(0);
        assertThat(ranks().rank(4).deliveries()).hasSize(2).endsWith(later);
    }

    @Test
    final void aLostReceiverFreesTheSender() {
        stallOn(4);
        ranks().kill(4, 0, 1);
        ranks().flush(0);
        assertThat(ranks().rank(0).failures()).isEmpty();
    }

    @Test
    final void aLostSenderIsNamed() {
        ranks().subscribe(CHANNEL, 1);
        ranks().send(6, CHANNEL, 0, 1);
        ranks().flush(6);
        ranks().kill(6, 1);
        ranks().runUntil(() -> !ranks().rank(1).failures().isEmpty());
        assertThat(ranks().rank(1).failures()).singleElement().asString().contains("rank 6", "killed by the test");
    }

    @Test
    final void ranksThatCloseEarlyAreNotMissed() {
        ranks().subscribe(CHANNEL, 6);
        List<Delivery> sent = new ArrayList<>();
        for (int leaver : new int[] {0, 2, 1}) {
            for (int i = 0; i < 5; i++) {
                sent.add(ranks().send(3, CHANNEL, sent.size(), 5000));
                ranks().runFor(Duration.ofMillis(4));
            }
            ranks().leave(leaver);
        }
        ranks().subscribe(CHANNEL, 5);
        sent.add(ranks().send(3, CHANNEL, sent.size(), 1));
        ranks().leave(3);
        assertThat(ranks().rank(6).deliveries()).isEqualTo(sent);
        assertThat(ranks().rank(5).deliveries()).endsWith(sent.getLast());
        assertThat(ranks().rank(6).failures()).isEmpty();
    }

    @Test
    final void aChannelOpensThoughTheLowestRanksCloseMeanwhile() {
        ranks().subscribe(CHANNEL, 6);
        ranks().complete(done -> {
            ranks().channels(5).subscribe(CHANNEL, done);
            ranks().kill(0);
            ranks().kill(1);
            for (int rank = 2; rank < 7; rank++) {
                ranks().channels(rank).left(0);
                ranks().channels(rank).left(1);
            }
        });
        Delivery only = ranks().send(4, CHANNEL, 0, 1);
        ranks().flush(4);
        assertThat(ranks().rank(5).deliveries()).containsExactly(only);
        assertThat(ranks().rank(6).deliveries()).containsExactly(only);
    }

    private void stallOn(int receiver) {
        ranks().subscribe(CHANNEL, receiver);
        ranks().rank(receiver).hold();
        for (int sequence = 0; sequence < 3; sequence++) {
            ranks().send(0, CHANNEL, sequence, QUEUE);
        }
        ranks().runUntil(() -> !ranks().rank(receiver).deliveries().isEmpty());
    }
}
