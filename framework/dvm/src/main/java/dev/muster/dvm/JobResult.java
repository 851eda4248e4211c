package dev.muster.dvm;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a job ended. It is the last message with the id of that job.
 *
 * @param status what {@code muster run} would exit with
 * @param outputAbandoned whether the job ended without waiting for its output to be written
 * @param started empty if no rank was started
 */
public record JobResult(
        int status,
        boolean outputAbandoned,
        List<String> hosts,
        Instant submitted,
        Optional<Instant> started,
        Instant ended) {

    /** Returns the result of a request that ends now and has started no rank. */
    public static JobResult withoutRanks(int status, Instant submitted) {
        return new JobResult(status, false, List.of(), submitted, Optional.empty(), Instant.now());
    }

    static JobResult read(WireReader in) {
        int status = in.integer();
        boolean outputAbandoned = in.flag();
        List<String> hosts = new ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            hosts.add(in.text());
        }
        return new JobResult(
                status,
                outputAbandoned,
                hosts,
                time(in),
                in.flag() ? Optional.of(time(in)) : Optional.empty(),
                time(in));
    }

    void write(WireWriter out) {
        out.number(status).flag(outputAbandoned).list(hosts, WireWriter::text);
        write(out, submitted);
        out.flag(started.isPresent());
        started.ifPresent(time -> write(out, time));
        write(out, ended);
    }

    private static Instant time(WireReader in) {
        return Instant.ofEpochSecond(in.number(), in.number());
    }

    private static void write(WireWriter out, Instant time) {
        out.number(time.getEpochSecond()).number(time.getNano());
    }
}
