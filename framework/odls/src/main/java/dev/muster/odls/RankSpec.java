package dev.muster.odls;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import java.util.List;

/**
 * One rank to start.
 *
 * @param directory an absolute path
 * @param directoryRequired if not, a node that lacks the folder starts the rank in the user's home and says so
 * @param cpus those that it is bound to; none leaves it all that the daemon may use
 */
public record RankSpec(
        int rank,
        List<Bytes> command,
        Environment environment,
        Bytes directory,
        boolean directoryRequired,
        Input input,
        Ranges cpus) {

    /** Where a rank's standard input comes from. */
    public enum Input {
        EMPTY,
        /** The daemon's own. */
        INHERITED,
        /** What is written to {@link RankStreams#input}. */
        FORWARDED
    }
}
