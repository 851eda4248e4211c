package dev.muster.odls;

import dev.muster.core.Bytes;
import java.util.function.IntConsumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The controlling terminal that one rank is to have, as its standard input, output and error. In its {@link RankStreams}, the input
 * takes the keys, the output gives what the terminal shows, and there are no errors. Closing the output hangs up.
 */
@ProviderType
public interface RankTerminal {
    int rank();

    /** Its size at the start: the columns in the high half, and the rows in the low half. */
    int size();

    /** Its modes at the start, as Linux's {@code TCGETS} gives them. If there are no bytes, it has the usual ones. */
    Bytes modes();

    /** Takes what sets a new {@link #size}, which is then called on the loop. Call this before the rank is reported as started. */
    void onResize(IntConsumer resize);
}
