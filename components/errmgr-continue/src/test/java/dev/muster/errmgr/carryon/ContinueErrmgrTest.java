package dev.muster.errmgr.carryon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.testkit.ErrmgrContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContinueErrmgrTest extends ErrmgrContract {
    @Override
    protected Errmgr component() {
        return new ContinueErrmgr();
    }

    @Override
    protected boolean survives(Failure.Kind kind) {
        return kind != Failure.Kind.RANK_ABORTED;
    }

    @Test
    void aLostNodeCostsItsRanksAndNoMore() {
        open().accept(failure(Failure.Kind.DAEMON_LOST));
        assertThat(job.orders()).containsExactly("give up 4-5");
    }

    @ParameterizedTest
    @CsvSource({
        "RANK_FAILED, 137, excuse 3",
        "RANK_DESERTED, 125, excuse 3",
        "DAEMON_LOST, 125, excuse 4-5",
        "RANK_FAILED, 3, give up 3",
        "RANK_FAILED, 255, give up 3",
        "RANK_NOT_STARTED, 127, give up 3",
        "RANK_ABORTED, 137, abort"
    })
    void onlyALossIsExcused(Failure.Kind kind, int status, String order) {
        node.withParameter("errmgr_continue_excuse", "1");
        open().accept(new Failure(kind, status, failure(kind).ranks(), "node1", "went wrong", ""));
        assertThat(job.orders()).containsExactly(order);
    }

    @Test
    void restartsAreRefused() {
        job.allowRestarts(1);
        assertThatThrownBy(this::open).hasMessageContaining("restarts nothing");
    }
}
