package dev.muster.errmgr.autor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.testkit.ErrmgrContract;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class AutorErrmgrTest extends ErrmgrContract {
    @Override
    protected Errmgr component() {
        return new AutorErrmgr();
    }

    @Override
    protected boolean survives(Failure.Kind kind) {
        return kind != Failure.Kind.RANK_NOT_STARTED;
    }

    @Test
    void failuresThatComeTogetherUseOneOfTheRestarts() {
        job.allowRestarts(2);
        Consumer<Failure> errmgr = open();
        for (int round = 0; round < 3; round++) {
            errmgr.accept(failure(Failure.Kind.DAEMON_LOST));
            loop.advance(Duration.ofMillis(50));
            errmgr.accept(failure(Failure.Kind.RANK_ABORTED));
            loop.advance(Duration.ofSeconds(1));
        }
        assertThat(job.orders()).containsExactly("restart all", "restart all", "abort");
    }
}
