package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a protocol on {@code PMI_FD} does, whatever its words. Requests and replies are one character per byte. */
public abstract class PmiSocketContract extends PmiContract {
    private final VirtualLoop loop = new VirtualLoop();

    protected abstract String greeting();

    protected abstract String put(String key, String value);

    protected abstract String get(String key);

    protected abstract String fence();

    protected abstract String finish();

    /** Returns the value in the reply to {@link #get}, or nothing if the key was not found. */
    protected abstract Optional<String> valueIn(String reply);

    /** A rank's end of its socket. */
    public final class Rank {
        private final TestConduit socket = new TestConduit(loop);

        /** Returns what is answered at once. */
        public String say(String request) {
            socket.feed(Bytes.latin1(request));
            return heard();
        }

        /** Returns what has come since the last call. */
        public String heard() {
            loop.settle();
            return socket.takeWritten().toLatin1();
        }
    }

    @Override
    protected final Node node(int index) {
        return new TestNode(index, loop);
    }

    /** Starts a program as one rank, and takes the answer to its greeting. */
    protected final Rank greet(TestPmiHost host, int rank) {
        Rank client = new Rank();
        assertThat(host.session().adopt(rank, greeting(), client.socket)).isTrue();
        assertThat(client.heard()).isNotEmpty();
        return client;
    }

    protected final List<Rank> greetAll(List<TestPmiHost> hosts) {
        TaskMap map = hosts.getFirst().namespace().map();
        return IntStream.range(0, map.size())
                .mapToObj(rank -> greet(hosts.get(map.nodeOf(rank)), rank))
                .toList();
    }

    @Test
    public void eachFenceHoldsEveryRankAndThenShowsEveryPut() {
        List<Rank> ranks = greetAll(open(TestPmiHost.job(0, 1, 2, 0, 1)));
        for (String round : List.of("a=b;\u00FF", "again")) {
            for (int rank = 0; rank < ranks.size(); rank++) {
                assertThat(ranks)
                        .allSatisfy(waiting -> assertThat(waiting.heard()).isEmpty());
                ranks.get(rank).say(put("key" + rank, round + rank));
                ranks.get(rank).socket.feed(Bytes.latin1(fence()));
            }
            for (Rank reader : ranks) {
                assertThat(reader.heard()).isNotEmpty();
                for (int rank = 0; rank < ranks.size(); rank++) {
                    assertThat(valueIn(reader.say(get("key" + rank)))).contains(round + rank);
                }
            }
        }
    }

    @Test
    public void tellsTheHostOfEachStepOnOneNodeToo() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0));
        List<Rank> ranks = greetAll(hosts);
        ranks.reversed().forEach(rank -> rank.say(fence()));
        assertThat(ranks.getFirst().say(finish())).isNotEmpty();
        assertThat(hosts.getFirst().events())
                .containsExactly(
                        "initialized 0", "initialized 1", "arrived 1", "arrived 0", "fence 0-1", "finalized 0");
    }

    @Test
    public void answersAtOnceThatAKeyIsMissing() {
        String reply = greetAll(open(TestPmiHost.job(0))).getFirst().say(get("absent"));
        assertThat(reply).isNotEmpty();
        assertThat(valueIn(reply)).isEmpty();
    }

    @Test
    public void requestsMayArriveInPiecesOrManyAtOnce() {
        Rank rank = greetAll(open(TestPmiHost.job(0))).getFirst();
        put("key", "v".repeat(1000)).chars().forEach(next -> rank.say(Character.toString(next)));
        String reply = rank.say(get("key"));
        assertThat(valueIn(reply)).contains("v".repeat(1000));
        assertThat(rank.say(get("key").repeat(500))).isEqualTo(reply.repeat(500));
    }

    @Test
    public void readsNoMoreAfterFinalize() {
        Rank rank = greetAll(open(TestPmiHost.job(0))).getFirst();
        rank.say(finish());
        assertThat(rank.say(greeting() + "\n")).isEmpty();
        assertThat(rank.socket.read()).isEqualTo(Bytes.latin1(greeting() + "\n"));
        assertThat(rank.socket.isOutputClosed()).isFalse();
    }

    @Test
    public void aRanksNextProgramHasKeysOfItsOwn() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0));
        List<Rank> first = greetAll(hosts);
        first.get(0).say(put("key", "first"));
        first.get(0).say(finish());
        Rank quick = greet(hosts.getFirst(), 0);
        assertThat(valueIn(quick.say(get("key")))).isEmpty();
        quick.say(put("key", "second"));
        assertThat(quick.say(fence())).isEmpty();

        assertThat(valueIn(first.get(1).say(get("key")))).contains("first");
        first.get(1).say(finish());
        Rank slow = greet(hosts.getFirst(), 1);
        assertThat(slow.say(fence())).isNotEmpty();
        assertThat(valueIn(slow.say(get("key")))).contains("second");
    }

    @Test
    public void aBarrierThatCanNeverFillFailsTheJob() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0));
        List<Rank> ranks = greetAll(hosts);
        ranks.get(0).say(fence());
        ranks.get(1).say(finish());
        greet(hosts.getFirst(), 1).say(fence());
        assertThat(hosts.getFirst().events().getLast()).startsWith("fail ").contains("rank 1", "rank 0");
    }

    @Test
    public void nonsenseAndEndlessRequestsFailTheJobOnceAndBriefly() {
        for (String request : List.of("\0 nonsense\n", "9".repeat(1 << 20), fence() + fence())) {
            List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0));
            Rank rank = greetAll(hosts).get(1);
            assertThat(rank.say(request) + rank.say(request)).isEmpty();
            assertThat(hosts.getFirst().events())
                    .filteredOn(event -> event.startsWith("fail "))
                    .singleElement()
                    .asString()
                    .contains("rank 1")
                    .doesNotContain("\0")
                    .hasSizeLessThan(300);
        }
    }

    @Test
    public void waitingAndLaterFencesFailWithTheNamesOfLostRanks() {
        for (int lost : new int[] {1, 3}) {
            List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0, 1, 2));
            List<Rank> ranks = greetAll(hosts);
            ranks.get(0).say(put("key", "kept"));
            assertThat(ranks.get(0).say(fence()) + ranks.get(2).say(fence())).isEmpty();
            hosts.forEach(host -> host.session().lost(Ranges.of(lost), "killed by the test"));
            for (Rank survivor : List.of(ranks.get(0), ranks.get(2))) {
                String error = survivor.heard();
                assertThat(error).containsPattern("rank." + lost).doesNotContain("rc=0");
                assertThat(survivor.say(fence())).isEqualTo(error);
            }
            assertThat(valueIn(ranks.get(0).say(get("key")))).contains("kept");
            assertThat(hosts.getFirst().events()).noneMatch(event -> event.startsWith("fail "));
        }
    }
}
