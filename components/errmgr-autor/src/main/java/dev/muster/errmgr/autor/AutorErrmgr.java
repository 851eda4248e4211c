package dev.muster.errmgr.autor;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Automatic recovery: after a failure the whole job starts again from its newest snapshot. */
@Provides(framework = Errmgr.FRAMEWORK, name = "autor", priority = 30)
public final class AutorErrmgr implements Errmgr {
    private static final int USUAL_RESTARTS = 3;
    private static final Parameter<Integer> DELAY_MS = Parameter.integer(
            "errmgr_autor_delay_ms",
            100,
            0,
            3_600_000,
            "Milliseconds during which failures are gathered into one recovery");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(DELAY_MS);
    }

    @Override
    public boolean survivesFailures() {
        return true;
    }

    @Override
    public Consumer<Failure> open(Node node, JobControl job) {
        return new Consumer<>() {
            private int restartsLeft = job.maxRestarts().orElse(USUAL_RESTARTS);
            private boolean gathering;
            private boolean hopeless;

            @Override
            public void accept(Failure failure) {
                // MPI_Abort is no reason to stop: MPI libraries call it by themselves when a peer is gone.
                hopeless |= failure.kind() == Failure.Kind.OTHER || failure.kind() == Failure.Kind.RANK_NOT_STARTED;
                if (!gathering) {
                    gathering = true;
                    node.loop().after(Duration.ofMillis(node.get(DELAY_MS)), this::decide);
                }
            }

            private void decide() {
                gathering = false;
                if (hopeless || restartsLeft == 0) {
                    job.abort();
                } else {
                    restartsLeft--;
                    job.restartAll();
                }
            }
        };
    }
}
