package dev.muster.pmi.pmix.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.testkit.TestPmiHost;
import dev.muster.testkit.VirtualLoop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestsTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final List<TestPmiHost> hosts = TestPmiHost.of(loop, TestPmiHost.job(0, 1, 2), Path.of("unused"));
    private final List<Requests> nodes =
            hosts.stream().map(host -> new Requests(loop, host)).toList();
    private final List<Modex> replies = new ArrayList<>();

    @Test
    void eventsReachTheHostOnTheLoopAndInOrder() {
        nodes.get(1).connected(1);
        nodes.get(1).fence(new int[] {Proc.EVERY_RANK}, Bytes.EMPTY, replies::add);
        nodes.get(1).abort(1, 42, "why");
        nodes.get(1).finalized(1);
        assertThat(hosts.get(1).events()).isEmpty();
        loop.settle();
        assertThat(hosts.get(1).events())
                .containsExactly("initialized 1", "arrived 1", "fence 0-2", "abort 1 42 why", "finalized 1");
    }

    @Test
    void aFenceOverSomeRanksJoinsTheirDataForTheJobsThatAreStillOpen() {
        nodes.get(0).fence(new int[] {2, 0}, Bytes.utf8("a"), replies::add);
        loop.settle();
        nodes.get(0).close();
        nodes.get(2).fence(new int[] {0, 2}, Bytes.utf8("c"), replies::add);
        loop.settle();
        assertThat(replies).containsExactly(new Modex(Library.SUCCESS, Bytes.utf8("ac")));
    }

    @Test
    void aRankThatDoesNotExistIsAnError() {
        assertThat(nodes.get(0).fence(new int[] {0, 3}, Bytes.EMPTY, replies::add))
                .isEqualTo(Library.BAD_PARAMETER);
        assertThat(nodes.get(0).fetch(Proc.EVERY_RANK, replies::add)).isEqualTo(Library.NOT_FOUND);
        loop.settle();
        assertThat(hosts.get(0).events()).isEmpty();
    }

    @Test
    void whatNeedsALostRankFailsOnceAndTheRestGoesOn() {
        Requests first = nodes.getFirst();
        first.fence(new int[] {0, 2}, Bytes.EMPTY, replies::add);
        first.fence(new int[] {0, 1}, Bytes.utf8("a"), replies::add);
        loop.settle();
        first.lost(Ranges.of(2));
        first.barrier(new int[] {Proc.EVERY_RANK}, replies::add);
        first.fetch(2, replies::add);
        nodes.get(2).fence(new int[] {0, 2}, Bytes.EMPTY, _ -> {});
        nodes.get(1).fence(new int[] {0, 1}, Bytes.utf8("b"), replies::add);
        loop.settle();
        Modex both = new Modex(Library.SUCCESS, Bytes.utf8("ab"));
        assertThat(replies).containsExactly(Modex.RANK_LOST, Modex.RANK_LOST, Modex.RANK_LOST, both, both);
    }

    @Test
    void aFenceDoesNotSucceedWithoutALocalRankThatHasDied() {
        Requests first = nodes.getFirst();
        first.connected(0);
        first.disconnected(0);
        first.barrier(new int[] {0}, replies::add);
        loop.settle();
        assertThat(replies).isEmpty();
        first.lost(Ranges.of(0));
        assertThat(replies).containsExactly(Modex.RANK_LOST);
    }
}
