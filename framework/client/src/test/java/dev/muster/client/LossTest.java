package dev.muster.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LossTest {
    private static void assertGone(Future<?> call, int rank, boolean closed) throws InterruptedException {
        assertThat(LocalJob.failureOf(call))
                .hasMessageContaining("rank " + rank + " on n" + rank / 2)
                .isInstanceOfSatisfying(RankGoneException.class, gone -> {
                    assertThat(gone.rank()).isEqualTo(rank);
                    assertThat(gone.hasClosed()).isEqualTo(closed);
                });
    }

    @Test
    void aDeathReachesStrangersAndSparesTeamsWithoutIt() throws Exception {
        try (LocalJob ranks = LocalJob.of(8, "routed", "binomial")) {
            List<Future<?>> calls = List.of(
                    ranks.on(5, job -> job.receive(0, 1)),
                    ranks.on(3, job -> job.receive(Job.ANY, 1)),
                    ranks.on(6, Job::barrier),
                    ranks.rank(7).onMessage(0, 1, _ -> {}).ended());
            ranks.kill(0);
            for (Future<?> call : calls) {
                assertGone(call, 0, false);
            }
            Future<?> other = ranks.on(1, job -> job.barrier(Set.of(1, 6)));
            ranks.rank(6).barrier(Set.of(1, 6));
            other.get();
        }
    }

    @Test
    void strangersKnowThatARankClosedEvenAfterTheTreeHasGone() throws Exception {
        try (LocalJob ranks = LocalJob.of(8)) {
            for (Future<?> closed : IntStream.of(0, 1, 3, 4, 5, 7)
                    .mapToObj(rank -> ranks.on(rank, Job::close))
                    .toList()) {
                closed.get();
            }
            assertGone(ranks.on(2, job -> job.receive(5, 1)), 5, true);
            ranks.rank(6).close();
            assertThatThrownBy(() -> ranks.rank(2).receive(Job.ANY, 1))
                    .hasMessageStartingWith("all other ranks have closed");
        }
    }

    @Test
    void everyMemberLearnsThatOneClosedInsteadOfTakingPart() throws Exception {
        try (LocalJob ranks = LocalJob.of(6, "routed", "binomial")) {
            var calls = IntStream.range(0, 5)
                    .mapToObj(rank -> ranks.on(rank, Job::barrier))
                    .toList();
            ranks.rank(5).close();
            for (Future<?> call : calls) {
                assertGone(call, 5, true);
            }
        }
    }

    @Test
    void aSendThatWaitsForRoomLearnsOfTheDeath() throws Exception {
        try (LocalJob ranks = LocalJob.of(2)) {
            ranks.rank(0).send(1, 1, new byte[TaggedSender.WINDOW_BYTES]);
            Future<?> held = ranks.rank(0).sendAsync(1, 1, new byte[1]);
            ranks.kill(1);
            assertGone(held, 1, false);
        }
    }

    @Test
    void aLostDaemonEndsEveryWait() throws Exception {
        try (LocalJob ranks = LocalJob.of(2)) {
            List<Future<?>> calls = List.of(ranks.on(0, job -> job.receive(1, 1)), ranks.on(0, Job::fence));
            ranks.listeners.get(0).daemonLost("the daemon on n0 is gone");
            for (Future<?> call : calls) {
                assertThat(LocalJob.failureOf(call)).hasMessage("the daemon on n0 is gone");
            }
        }
    }

    @Test
    void withoutADaemonAnAbortEndsEveryRankWithItsStatus() throws Exception {
        try (LocalJob ranks = LocalJob.of(5)) {
            ranks.rank(3).abort(42, "as the test wants");
            ranks.kill(3);
            assertThat(ranks.exits).map(CompletableFuture::join).containsOnly(42);
        }
    }
}
