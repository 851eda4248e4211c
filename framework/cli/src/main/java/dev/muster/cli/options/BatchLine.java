package dev.muster.cli.options;

import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** A job's number in a batch or sweep, which is its line in the file. The batch puts it before the job's other options. */
public final class BatchLine {
    /** What stands for the number in names and patterns. */
    public static final String FIELD = "{line}";

    static final String VARIABLE = "MUSTER_BATCH_LINE";
    static final Option OPTION =
            Syntax.option("batch-line", "N", "Run as line N of a batch would, with N in tags and for {line}.");

    private static final Set<String> NAMES = Set.of("output-filename", "report", "snapshot-dir", "wdir", "wd");
    private static final Set<String> PATTERNS =
            Set.of("tag-format", "rank-env", OutputOptions.OUTPUT_FILE, OutputOptions.ERROR_FILE);

    private BatchLine() {}

    /** Returns the job's number if it has one, or refuses. */
    static OptionalLong of(List<CommandLine> lines) {
        Optional<String> text = Syntax.single(lines, OPTION.getKey());
        if (text.isEmpty()) {
            return OptionalLong.empty();
        }
        if (!text.get().matches("[1-9][0-9]{0,17}")) {
            throw new Refusal("'" + text.get() + "' is no line of a batch", "Give --batch-line a number from 1 up.");
        }
        return OptionalLong.of(Long.parseLong(text.get()));
    }

    /** Returns the job with its number in place of {@link #FIELD}. A job without a number stays as it is. */
    public static JobLine fill(JobLine job) {
        OptionalLong number = of(job.lines());
        return number.isPresent() ? fill(job, number.getAsLong()) : job;
    }

    private static JobLine fill(JobLine job, long number) {
        List<CommandLine> lines = new ArrayList<>();
        for (CommandLine line : job.lines()) {
            CommandLine.Builder filled = CommandLine.builder();
            for (Option use : line.getOptions()) {
                Option copy = (Option) use.clone();
                copy.getValuesList().replaceAll(value -> fill(use.getKey(), value, number));
                filled.addOption(copy);
            }
            lines.add(filled.get());
        }
        return new JobLine(job.syntax(), lines, job.commands(), job.tuned(), job.derived());
    }

    private static String fill(String option, String value, long number) {
        if (NAMES.contains(option)) {
            return value.replace(FIELD, Long.toString(number));
        } else if (!PATTERNS.contains(option)) {
            return value;
        }
        // A dialect makes a pattern of a name by doubling its braces, so the field counts in that form too.
        return Pattern.compile("(\\{?\\{line})|\\{\\{")
                .matcher(value)
                .replaceAll(found -> found.group(1) == null ? "{{" : Long.toString(number));
    }

    /**
     * Checks the options that all jobs of a batch get, and returns them as its first line would have them. It refuses a name
     * that would be the same for every job.
     */
    public static JobLine checkShared(JobLine shared) {
        if (Syntax.has(shared.lines(), OPTION.getKey())) {
            throw new Refusal("--batch-line is given to a batch, which numbers its jobs itself", "Drop it.");
        }
        for (Option use : Syntax.uses(
                shared.lines(),
                "output-filename",
                "report",
                "snapshot-dir",
                OutputOptions.OUTPUT_FILE,
                OutputOptions.ERROR_FILE)) {
            requireOnePerJob(use.getKey(), use.getValue());
        }
        return fill(shared, 1);
    }

    /** Refuses this value of an option that names files, unless each job of a batch gets other files from it. */
    public static void requireOnePerJob(String option, String value) {
        boolean differs = !fill(option, value, 1).equals(value)
                || (PATTERNS.contains(option)
                        && (value.equals("/dev/null") || value.replace("{{", "").contains("{id}")));
        if (!differs) {
            throw new Refusal(
                    option.equals("snapshot-dir")
                            ? "the jobs of a batch cannot share one --snapshot-dir"
                            : "with one --" + option + ", the jobs of a batch would overwrite each other's files",
                    "Put " + FIELD + " into the name, for the job's line in the file, or give each line its own.");
        }
    }
}
