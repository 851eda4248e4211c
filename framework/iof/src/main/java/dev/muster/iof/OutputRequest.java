package dev.muster.iof;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import java.util.Optional;

/**
 * What the user asked of a job's output.
 *
 * @param job the value of {@code MUSTER_JOB}
 * @param number 1, and spawned jobs count on from 2
 * @param filePrefix the value of {@code --output-filename}
 * @param resumed whether it goes on from an earlier run, whose output must be kept
 */
public record OutputRequest(
        String job,
        int number,
        Namespace namespace,
        boolean tagged,
        boolean timestamped,
        Optional<Bytes> filePrefix,
        boolean resumed,
        OutputLayout layout) {
    /** A request with no patterns. */
    public OutputRequest(
            String job,
            int number,
            Namespace namespace,
            boolean tagged,
            boolean timestamped,
            Optional<Bytes> filePrefix,
            boolean resumed) {
        this(job, number, namespace, tagged, timestamped, filePrefix, resumed, OutputLayout.PLAIN);
    }
}
