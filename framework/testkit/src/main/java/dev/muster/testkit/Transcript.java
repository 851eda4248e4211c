package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;

/** Collects what comes from a conduit, as its loop runs. */
public final class Transcript {
    private Bytes seen = Bytes.EMPTY;
    private boolean ended;

    public Transcript(Conduit conduit) {
        conduit.onReadable(() -> {
            Bytes more = conduit.read();
            if (more == null) {
                ended = true;
                conduit.onReadable(null);
            } else {
                seen = seen.concat(more);
            }
        });
    }

    /** One character per byte. */
    public String text() {
        return seen.toLatin1();
    }

    public boolean hasEnded() {
        return ended;
    }
}
