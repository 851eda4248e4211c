package dev.muster.server.node;

import dev.muster.runtime.Timing;
import java.time.Instant;

/** The moments of this process's start, on the clock of {@link System#nanoTime}. */
public final class Startup {
    private final long mainNs = System.nanoTime();

    /** Accounts for all the time until now. */
    public void tell(Timing timing) {
        Instant now = Instant.now();
        long nowNs = System.nanoTime();
        long wallUs = now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
        Long scriptUs = Long.getLong("muster.script.began");
        Long javaUs = Long.getLong("muster.script.ended");
        if (scriptUs != null && javaUs != null) {
            timing.begin(nowNs - (wallUs - scriptUs) * 1000);
            timing.ended(Timing.Phase.SCRIPT, nowNs - (wallUs - javaUs) * 1000);
            timing.ended(Timing.Phase.JVM, mainNs);
        }
        timing.begin(mainNs);
        timing.ended(Timing.Phase.COMPONENTS, nowNs);
    }
}
