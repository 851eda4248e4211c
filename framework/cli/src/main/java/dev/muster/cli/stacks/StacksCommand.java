package dev.muster.cli.stacks;

import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.AskStacks;
import dev.muster.dvm.ControlMessages.StacksEnd;
import dev.muster.dvm.ControlMessages.StacksPart;
import dev.muster.mca.Setting;
import dev.muster.posix.io.MaskedFiles;
import dev.muster.posix.process.ThisProcess;
import dev.muster.runtime.Frameworks;
import dev.muster.server.control.RunningJob;
import dev.muster.server.node.Invocation;
import dev.muster.services.UserFiles;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code muster stacks}: where the ranks of a running job are. */
public final class StacksCommand {
    private static final String USAGE = """
            Usage: muster stacks [OPTION...] [JOB]
            Shows where a running job's ranks are, as one tree of their stacks. JOB may be left out if you have only one.
            """;

    /** The exit status if a running rank could not be looked at. */
    private static final int INCOMPLETE = 1;

    private static final Parameter<Duration> INTERVAL = Parameter.seconds("--interval", 0, "");
    private static final Duration MAX_INTERVAL = Duration.ofMinutes(1);

    private StacksCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        List<Option> options = List.of(
                Syntax.option("full", "", "Show all frames, those inside the MPI library too."),
                Syntax.option("threads", "", "Show every thread, and not only the main one."),
                Syntax.option(
                        "samples",
                        "N",
                        "How often to look at each rank. Default: " + Frameworks.STACK_SAMPLES.defaultText() + "."),
                Syntax.option("interval", "SECONDS", "The pause between two samples. Default: 0.25."),
                Syntax.option(
                        "timeout",
                        "SECONDS",
                        "How long a tool gets for one sample. Default: " + Frameworks.STACK_TIMEOUT.defaultText()
                                + "."),
                Syntax.option(
                        "with", "COMPONENT", "Look only with this one, such as elfutils for the C code under Python."),
                Syntax.option("picture", "FILE", "Also draw the tree, into a file whose name ends in .svg or .html."),
                Syntax.JSON);
        Syntax.Arguments typed = Syntax.read(invocation, "stacks", USAGE, options, arguments);
        Optional<String> picture = Syntax.single(typed.lines(), "picture").map(StacksCommand::checked);
        AskStacks question = question(typed.lines(), picture.isPresent());
        List<Record> answers = ask(chosen(typed.words()), question);
        int status = Printer.print(joined(answers, false).toString());
        picture.ifPresent(file -> write(file, joined(answers, true)));
        return status != 0 || ((StacksEnd) answers.getLast()).complete() ? status : INCOMPLETE;
    }

    private static AskStacks question(List<CommandLine> lines, boolean picture) {
        Optional<Duration> interval =
                Syntax.single(lines, "interval").map(text -> INTERVAL.parse(text, Setting.COMMAND_LINE));
        if (interval.isPresent() && interval.get().compareTo(MAX_INTERVAL) > 0) {
            throw new Refusal("--interval is over the limit of " + MAX_INTERVAL.toSeconds() + " seconds", "Give less.");
        }
        return new AskStacks(
                value(lines, "samples", Frameworks.STACK_SAMPLES),
                interval,
                value(lines, "timeout", Frameworks.STACK_TIMEOUT),
                Syntax.has(lines, "full"),
                Syntax.has(lines, "threads"),
                Syntax.single(lines, "with").orElse(""),
                Syntax.has(lines, "json"),
                picture);
    }

    private static <T> Optional<T> value(List<CommandLine> lines, String option, Parameter<T> parameter) {
        return Syntax.single(lines, option).map(text -> parameter.parse(text, "--" + option));
    }

    private static RunningJob chosen(List<String> named) {
        if (named.size() > 1) {
            throw new Refusal("stacks takes one job, not " + named.size(), "Run it for each.");
        }
        if (named.size() == 1) {
            return RunningJob.named(named.getFirst());
        }
        List<RunningJob> all = RunningJob.all();
        if (all.isEmpty()) {
            throw new Refusal(
                    "you have no job on " + ThisProcess.hostName(), "Ask on the host where 'muster run' was typed.");
        }
        if (all.size() > 1) {
            throw new Refusal(
                    "no job was named",
                    "Name one of yours, which 'muster ps' shows: "
                            + all.stream().map(RunningJob::job).collect(Collectors.joining(", ")) + ".");
        }
        return all.getFirst();
    }

    /** Returns the whole answer, or refuses. */
    private static List<Record> ask(RunningJob job, AskStacks question) {
        if (job.isStopped()) {
            throw new Refusal("job " + job.job() + " is stopped", "Let it go on with 'bg' or 'fg', and ask again.");
        }
        OptionalInt socket = job.ask(question);
        List<Record> answers = socket.isEmpty()
                ? List.of()
                : RunningJob.answers(socket.getAsInt(), -1).orElseThrow();
        job.requireAccepted(answers);
        if (answers.isEmpty() || !(answers.getLast() instanceof StacksEnd)) {
            throw new Refusal("job " + job.job() + " ended before its stacks were taken", "Ask while it runs.");
        }
        return answers;
    }

    private static Bytes joined(List<Record> answers, boolean picture) {
        return Bytes.join(answers.stream()
                .map(answer ->
                        answer instanceof StacksPart part && part.picture() == picture ? part.text() : Bytes.EMPTY)
                .toList());
    }

    private static String checked(String file) {
        if (!file.matches("(?is).*\\.(svg|html?)")) {
            throw new Refusal("the picture cannot be '" + file + "'", "Give a name that ends in .svg or .html.");
        }
        File folder = new File(file).getAbsoluteFile().getParentFile();
        if (folder == null || !folder.isDirectory()) {
            throw new Refusal(
                    "cannot write the picture " + file + ", since its folder does not exist", "Name another file.");
        }
        return file;
    }

    private static void write(String file, Bytes svg) {
        boolean isPage = !file.toLowerCase(Locale.ROOT).endsWith(".svg");
        try (UserFiles.OpenFile out = new MaskedFiles(OptionalInt.empty()).create(Bytes.utf8(file))) {
            out.write(
                    isPage
                            ? Bytes.utf8("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>Stacks</title>\n")
                                    .concat(svg)
                            : svg);
        } catch (IOException e) {
            throw new Refusal("cannot write the picture " + file + ": " + e.getMessage(), "Name another file.");
        }
    }
}
