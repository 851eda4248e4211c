package dev.muster.rmcast.carrier;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.WireWriter;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import java.util.Set;

/** What the parts of one rank's protocol share. */
record Context(Node node, Messenger messenger, Carrier carrier, String tag, int queueBytes, Set<Integer> gone) {
    /** What a waiting message costs beyond its body, so that empty ones are bounded too. */
    private static final long OVERHEAD_BYTES = 128;

    static long cost(Bytes body) {
        return body.length() + OVERHEAD_BYTES;
    }

    void signal(int to, Signal signal, int channel, WireWriter details) {
        if (!gone.contains(to)) {
            WireWriter message = new WireWriter().choice(signal).number(channel).rest(details.toBytes());
            messenger.sendDirect(to, tag, Lane.CONTROL, message.toBytes());
        }
    }
}
