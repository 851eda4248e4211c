package dev.muster.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
    private long nowNs;
    private final Failures failures = new Failures(() -> nowNs);

    @ParameterizedTest
    @ValueSource(ints = {137, 143})
    void aRankThatIsKilledWithItsDaemonDidNotFailFirst(int status) {
        rankEnds(0, "a", status);
        rankEnds(1, "b", 1);
        daemonIsLost("a");

        assertThat(failures.exitStatus()).isEqualTo(125);
        assertThat(failures.text().lines())
                .containsExactly(
                        "a: the daemon was lost", "rank 0 on a ended with " + status, "rank 1 on b ended with 1");
    }

    @Test
    void hostsThatAreSweptTogetherMayBeLostInAnyOrder() {
        rankEnds(0, "a", 137);
        rankEnds(1, "b", 137);
        daemonIsLost("b");
        assertThat(failures.exitStatus()).isEqualTo(137);

        daemonIsLost("a");
        assertThat(failures.exitStatus()).isEqualTo(125);
    }

    @Test
    void aRankThatFailedByItselfStaysFirst() {
        rankEnds(0, "a", 139);
        rankEnds(1, "a", 137);
        daemonIsLost("a");

        assertThat(failures.exitStatus()).isEqualTo(139);
    }

    @ParameterizedTest
    @CsvSource({"5000, 125", "5001, 137"})
    void aLossExplainsOnlyRecentKills(long afterMs, int status) {
        rankEnds(0, "a", 137);
        nowNs += Duration.ofMillis(afterMs).toNanos();
        daemonIsLost("a");

        assertThat(failures.exitStatus()).isEqualTo(status);
    }

    private void rankEnds(int rank, String host, int status) {
        Ranges ranks = Ranges.of(rank);
        failures.add(new Failure(Failure.Kind.RANK_FAILED, status, ranks, host, "ended with " + status, ""), ranks);
    }

    private void daemonIsLost(String host) {
        failures.add(
                new Failure(Failure.Kind.DAEMON_LOST, 125, Ranges.NONE, host, "the daemon was lost", ""), Ranges.NONE);
    }
}
