package dev.muster.iof;

import dev.muster.core.Bytes;
import java.time.Instant;

/**
 * Bytes that a rank wrote: whole lines, except that the last may be unfinished if it is old, very long, or the end.
 *
 * @param time when the head got them
 */
public record Output(int rank, Channel channel, Bytes data, Instant time) {
    /** Which of a rank's streams. */
    public enum Channel {
        STDOUT,
        STDERR
    }
}
