package dev.muster.pmi.pmix.helper;

import dev.muster.pmi.PmiSession;
import java.util.function.IntConsumer;

/** What the daemon may call in the helper, for one job. It never waits, so no call has a result. */
public interface HelperSide extends PmiSession {
    /** Has libpmix serve the job, if it does not yet. */
    void start();

    /** Replies with the port to which ranks' connections are to be passed on. */
    void findPort(IntConsumer reply);
}
