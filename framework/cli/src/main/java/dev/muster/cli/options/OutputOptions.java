package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.iof.Output;
import dev.muster.iof.OutputLayout;
import dev.muster.iof.RankPattern;
import dev.muster.server.job.Caller;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options that say what becomes of the ranks' output. */
final class OutputOptions {
    static final String OUTPUT_FILE = "stdout-file";
    static final String ERROR_FILE = "stderr-file";

    static final String COPY_TAG = "copy-tag";
    private static final String ROUTES = "route-output";

    private OutputOptions() {}

    static List<Option> all() {
        return List.of(
                Syntax.option("tag-output", "", "Start each line with [RANK] (also -l)."),
                Syntax.option("l", "", null),
                Syntax.option("tag-format", "PATTERN", "Start each line with this instead, such as '{host} {rank}: '."),
                Syntax.option("timestamp-output", "", "Start each line with the time."),
                Syntax.option("merge-stderr-to-stdout", "", "Give the ranks one stream for both."),
                Syntax.option("output-filename", "PREFIX", "Write each rank's output and errors to PREFIX.1.RANK."),
                Syntax.option(OUTPUT_FILE, "PATTERN", "Write the ranks' output to files, such as out.{rank}."),
                Syntax.option(ERROR_FILE, "PATTERN", "The same for their errors."),
                Syntax.option("copy-output", "", "Show what goes to files on the console too."),
                Syntax.option(COPY_TAG, "PATTERN", "On the console, start the lines that also go to files with this."),
                Syntax.option(ROUTES, "LIST", "Where streams go, by local rank, as in stdout=file,0:stdout=both."),
                BatchLine.OPTION);
    }

    static OutputLayout layout(List<CommandLine> lines, Caller caller) {
        OutputLayout layout = Syntax.has(lines, "copy-output") ? OutputLayout.PLAIN.withCopy() : OutputLayout.PLAIN;
        OptionalLong line = BatchLine.of(lines);
        if (line.isPresent()) {
            layout = layout.withBatchLine(line.getAsLong());
        }
        Optional<String> tag = Syntax.single(lines, "tag-format");
        if (tag.isPresent()) {
            layout = layout.withTag(RankPattern.parse(Bytes.latin1(tag.get()), RankPattern.Purpose.TAG));
        }
        for (String option : List.of(OUTPUT_FILE, ERROR_FILE)) {
            Optional<String> name = Syntax.single(lines, option);
            if (name.isEmpty()) {
                continue;
            }
            if (Syntax.has(lines, "output-filename")) {
                throw new Refusal("--" + option + " is given beside --output-filename", "Keep one of the two.");
            }
            layout = layout.withFile(
                    option.equals(OUTPUT_FILE) ? Output.Channel.STDOUT : Output.Channel.STDERR,
                    file(option, Bytes.latin1(name.get()), caller));
        }
        Optional<String> routes = Syntax.single(lines, ROUTES);
        if (routes.isPresent()) {
            if (Syntax.has(lines, "output-filename")) {
                throw new Refusal(
                        "--route-output is given beside --output-filename",
                        "Name the files with --stdout-file and --stderr-file.");
            }
            layout = layout.withRoutes(routes.get());
        }
        Optional<String> copyTag = Syntax.single(lines, COPY_TAG);
        if (copyTag.isPresent()) {
            if (!Syntax.has(lines, "copy-output", ROUTES)) {
                throw new Refusal(
                        "--copy-tag is for lines that go to both a file and the console, and none does",
                        "Add --copy-output, or use --tag-format.");
            }
            layout = layout.withCopyTag(RankPattern.parse(Bytes.latin1(copyTag.get()), RankPattern.Purpose.TAG));
        }
        return layout;
    }

    private static RankPattern file(String option, Bytes name, Caller caller) {
        if (name.isEmpty()) {
            throw new Refusal("--" + option + " has an empty name", "Give it one such as 'logs/{stream}.{rank}'.");
        }
        // The caller's folder comes before a relative name, and its braces are no fields.
        Bytes path = caller.fileToWrite(name);
        Bytes folder = path.slice(0, path.length() - name.length());
        return RankPattern.parse(RankPattern.quote(folder).concat(name), RankPattern.Purpose.FILE);
    }

    /** Whether the console shows none of the ranks' standard output. */
    static boolean goesOnlyToFiles(List<CommandLine> lines) {
        return Syntax.has(lines, "output-filename", OUTPUT_FILE) && !Syntax.has(lines, "copy-output");
    }
}
