package dev.muster.odls;

import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What all ranks of a job run under, on every node.
 *
 * @param job the value of {@code MUSTER_JOB} in each rank's variables
 * @param softLimits by name, such as "STACK"; {@link Long#MAX_VALUE} stands for none
 * @param terminalSize if present, standard output is a terminal with these columns (high half) and rows (low half)
 * @param grace the time between SIGTERM and SIGKILL
 */
public record Conditions(
        String job,
        int umask,
        Map<String, Long> softLimits,
        OptionalInt terminalSize,
        boolean errorsToOutput,
        Duration grace) {

    public static Conditions read(WireReader in) {
        String job = in.text();
        int umask = in.integer();
        Map<String, Long> limits = new HashMap<>();
        for (int left = in.integer(); left > 0; left--) {
            limits.put(in.text(), in.number());
        }
        OptionalInt terminalSize = in.flag() ? OptionalInt.of(in.integer()) : OptionalInt.empty();
        return new Conditions(job, umask, limits, terminalSize, in.flag(), Duration.ofMillis(in.number()));
    }

    public Conditions withErrorsToOutput() {
        return new Conditions(job, umask, softLimits, terminalSize, true, grace);
    }

    public void write(WireWriter out) {
        out.text(job)
                .number(umask)
                .list(softLimits.entrySet(), (w, e) -> w.text(e.getKey()).number(e.getValue()));
        out.flag(terminalSize.isPresent());
        terminalSize.ifPresent(out::number);
        out.flag(errorsToOutput).number(grace.toMillis());
    }
}
