package dev.muster.errmgr.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.testkit.ErrmgrContract;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartErrmgrTest extends ErrmgrContract {
    @Override
    protected Errmgr component() {
        return new RestartErrmgr();
    }

    @Override
    protected boolean survives(Failure.Kind kind) {
        return kind != Failure.Kind.RANK_ABORTED && kind != Failure.Kind.RANK_NOT_STARTED;
    }

    private long millisUntilOrder(Consumer<Failure> errmgr) {
        int before = job.orders().size();
        long startNs = loop.nowNs();
        errmgr.accept(failure(Failure.Kind.RANK_FAILED));
        for (loop.advance(Duration.ZERO); job.orders().size() == before; ) {
            loop.advance(Duration.ofMillis(100));
        }
        return (loop.nowNs() - startNs) / 1_000_000;
    }

    @Test
    void quickFailuresBackOffUntilTheRankHasRunForAWhile() {
        job.allowRestarts(100);
        Consumer<Failure> errmgr = open();
        assertThat(IntStream.range(0, 10).mapToLong(_ -> millisUntilOrder(errmgr)))
                .containsExactly(0L, 500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 32_000L, 60_000L, 60_000L);
        loop.advance(Duration.ofSeconds(11));
        assertThat(millisUntilOrder(errmgr)).isZero();
    }

    @Test
    void aRankThatKeepsFailingMovesAndInTheEndFailsTheJob() {
        Consumer<Failure> errmgr = open();
        for (int failures = 0; failures < 4; failures++) {
            long _ = millisUntilOrder(errmgr);
        }
        assertThat(job.orders()).containsExactly("restart 3", "restart 3", "restart 3 elsewhere", "abort");
    }
}
