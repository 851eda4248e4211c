package dev.muster.rmcast.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.rmcast.Rmcast;
import dev.muster.testkit.RmcastContract;
import org.junit.jupiter.api.Test;

class TreeRmcastTest extends RmcastContract {
    @Override
    protected Rmcast component() {
        return new TreeRmcast();
    }

    @Test
    void oneCopyCrossesEachLinkThatLeadsToAReceiver() {
        ranks().subscribe(1, 4, 5, 6);
        ranks().send(3, 1, 0, 10);
        ranks().flush(3);
        assertThat(ranks().network().hops())
                .filteredOn(hop -> hop.tag().endsWith(".data"))
                .map(hop -> hop.from() + ">" + hop.to())
                .containsExactlyInAnyOrder("3>1", "1>4", "1>0", "0>2", "2>5", "2>6");
    }

    @Test
    void aLostRelayIsNamedAtBothEndsThoughOnlyItsNeighbourSawItGo() {
        ranks().subscribe(1, 6);
        ranks().send(3, 1, 0, 10);
        ranks().flush(3);
        ranks().send(3, 1, 1, 10);
        ranks().kill(2, 0);
        ranks().flush(3);
        ranks().runUntil(() -> !ranks().rank(6).failures().isEmpty());
        String problem = "rank 2, which relays the messages of rank 3, is gone: killed by the test";
        assertThat(ranks().rank(3).failures()).containsExactly(problem);
        assertThat(ranks().rank(6).failures()).containsExactly(problem);
    }
}
