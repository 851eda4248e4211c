package dev.muster.errmgr.carryon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.testkit.ErrmgrContract;
import org.junit.jupiter.api.Test;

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

    @Test
    void restartsAreRefused() {
        job.allowRestarts(1);
        assertThatThrownBy(this::open).hasMessageContaining("restarts nothing");
    }
}
