package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.runtime.stall.StallLimit;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** The options that have a job watched for stalls. */
public final class StallOptions {
    public static final String TIMEOUT = "stall-timeout";
    public static final String FILE = "stall-file";

    private static final Parameter<Duration> SECONDS = Parameter.seconds("--" + TIMEOUT, 0, "");

    private StallOptions() {}

    /** Returns null if the job is not to be watched, or refuses. */
    static @Nullable StallLimit limit(List<CommandLine> lines) {
        List<Bytes> files = Syntax.uses(lines, FILE).stream()
                .map(use -> Bytes.latin1(use.getValue()))
                .distinct()
                .toList();
        if (files.contains(Bytes.EMPTY)) {
            throw new Refusal("--stall-file has an empty name", "Name a file that the program writes as it goes on.");
        }
        Duration timeout = timeout(lines);
        if (timeout.isZero() && !files.isEmpty()) {
            throw new Refusal(
                    "--stall-file has no effect without a --stall-timeout above 0",
                    "Add --stall-timeout SECONDS, or drop --stall-file.");
        }
        return timeout.isZero() ? null : new StallLimit(timeout, files);
    }

    /** Returns zero if there is none. */
    public static Duration timeout(List<CommandLine> lines) {
        return SECONDS.parse(Syntax.single(lines, TIMEOUT).orElse(SECONDS.defaultText()), Setting.COMMAND_LINE);
    }
}
