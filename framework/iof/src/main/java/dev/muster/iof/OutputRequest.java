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
 * @param epoch the value of {@code MUSTER_EPOCH}
 */
public record OutputRequest(
        String job,
        int number,
        Namespace namespace,
        boolean tagged,
        boolean timestamped,
        Optional<Bytes> filePrefix,
        boolean resumed,
        OutputLayout layout,
        int epoch) {
    /** A request for the first epoch. */
    public OutputRequest(
            String job,
            int number,
            Namespace namespace,
            boolean tagged,
            boolean timestamped,
            Optional<Bytes> filePrefix,
            boolean resumed,
            OutputLayout layout) {
        this(job, number, namespace, tagged, timestamped, filePrefix, resumed, layout, 0);
    }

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

    /** Whether a stream is written to a file. */
    public boolean goesToFile(int rank, Output.Channel channel) {
        Optional<OutputRoutes.Route> route = route(rank, channel);
        return route.isPresent()
                ? route.get().reachesFile()
                : filePrefix.isPresent() || layout.file(channel).isPresent();
    }

    /** Whether a stream is shown on the console. It is empty unless {@code --route-output} decides that. */
    public Optional<Boolean> isRoutedToConsole(int rank, Output.Channel channel) {
        Optional<OutputRoutes.Route> route = route(rank, channel);
        return route.isPresent() ? Optional.of(route.get().reachesConsole()) : Optional.empty();
    }

    private Optional<OutputRoutes.Route> route(int rank, Output.Channel channel) {
        Optional<OutputRoutes> routes = layout.routes();
        return routes.isEmpty() ? Optional.empty() : routes.get().of(RankPattern.localRank(namespace, rank), channel);
    }
}
