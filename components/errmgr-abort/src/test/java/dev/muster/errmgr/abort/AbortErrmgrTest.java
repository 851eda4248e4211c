package dev.muster.errmgr.abort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.testkit.ErrmgrContract;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AbortErrmgrTest extends ErrmgrContract {
    @Override
    protected Errmgr component() {
        return new AbortErrmgr();
    }

    @Test
    void otherRanksGetTheDelayFromTheFirstFailureOn() {
        node.withParameter("errmgr_abort_delay_ms", "100");
        Consumer<Failure> errmgr = open();
        errmgr.accept(failure(Failure.Kind.RANK_FAILED));
        loop.advance(Duration.ofMillis(99));
        errmgr.accept(failure(Failure.Kind.RANK_FAILED));
        assertThat(isAborted()).isFalse();
        loop.advance(Duration.ofMillis(1));
        assertThat(isAborted()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"RANK_ABORTED", "RANK_DESERTED", "DAEMON_LOST"})
    void aFailureThatDragsOthersAlongEndsTheJobAtOnce(Failure.Kind kind) {
        open().accept(failure(kind));
        loop.settle();
        assertThat(isAborted()).isTrue();
    }
}
