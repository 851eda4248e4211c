package dev.muster.cli.dialect;

import static java.util.Objects.requireNonNull;

import dev.muster.cli.options.HelpShown;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.shared.Translation;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.mca.ComponentInfo;
import dev.muster.posix.io.StandardStreams;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's command line in Muster's own options, and how it came to be. */
public final class ReadLine {
    private final JobLine line;
    private final @Nullable Translation translation;
    private final List<Bytes> arguments;
    private final JobOrigin origin;
    private Translators.@Nullable Started started;

    /** A line that needed no translation has neither {@code started} nor {@code translation}. */
    ReadLine(
            JobLine line,
            Translators.@Nullable Started started,
            @Nullable Translation translation,
            List<Bytes> arguments,
            JobOrigin origin) {
        this.line = line;
        this.started = started;
        this.translation = translation;
        this.arguments = arguments;
        this.origin = origin;
    }

    public JobLine line() {
        return line;
    }

    private @Nullable Vocabulary dialect() {
        return started == null ? null : started.dialect();
    }

    public List<String> warnings() {
        if (started == null) {
            return List.of();
        }
        List<String> warnings = new ArrayList<>(started.translator().warnings());
        if (dialect() == null
                && origin.environment().text("SLURM_JOB_ID").isPresent()
                && typedOptions().stream()
                        .anyMatch(option -> option.getFirst().toString().equals("-c"))) {
            warnings.add("-c gives the number of ranks, as in mpirun, and not srun's CPUs per task\n"
                    + "Write -n for ranks, or --map-by slot:PE=N for N cores each.");
        }
        return warnings;
    }

    /** Tells the user of this process what the dialect has found amiss. */
    public void printWarnings() {
        for (String warning : warnings()) {
            System.err.print(StandardStreams.prefixed(warning));
        }
    }

    /** Ends the command with the answer to {@code --help} or {@code --version}, if either was given. */
    public void answerQuestions(Invocation invocation, String usage) {
        Vocabulary dialect = dialect();
        if (dialect != null && Syntax.has(line.lines(), "version")) {
            throw new HelpShown(
                    Printer.print(dialect.dialect().version(invocation.product().version())));
        }
        line.syntax().answerQuestions(invocation, line.lines(), dialect == null ? usage : usageIn(dialect, usage));
    }

    private static String usageIn(Vocabulary dialect, String usage) {
        return usage + "This is Muster, taking the command line of "
                + dialect.dialect().launcher() + ".\n'muster info dialect " + dialect.name()
                + "' lists those options, which come before Muster's own:\n";
    }

    /** Returns null for a line that needed no translation. */
    public @Nullable OptionSources sources() {
        return translation == null ? null : new OptionSources(translation.derived());
    }

    /** Returns the refusal with the sources of the options that it names and the user has not typed. */
    public Refusal withSources(Refusal refusal) {
        OptionSources sources = sources();
        return sources == null ? refusal : sources.addTo(refusal);
    }

    /** Returns the words of each option as they were typed. A line that was not translated must have no program. */
    public List<List<Bytes>> typedOptions() {
        return started == null
                ? ownOptions(arguments).orElseThrow()
                : started.translator().optionsIn(arguments);
    }

    /**
     * Returns Muster's options, each as its name and values, for those that start these words when they are read in this line's dialect.
     * It returns none for words that would be refused.
     */
    public List<List<Bytes>> meaningOf(List<Bytes> words) {
        try {
            Optional<List<List<Bytes>>> own = dialect() == null ? ownOptions(words) : Optional.empty();
            if (own.isPresent()) {
                return own.get().stream().map(this::divided).toList();
            }
            if (started == null) {
                started = new Translators(origin).start(line.syntax(), DialectChoice.NONE);
            }
            return started.translator().meaningOf(words);
        } catch (Refusal e) {
            return List.of();
        }
    }

    /** Returns the words of each option before the program, if all of them are Muster's. */
    private Optional<List<List<Bytes>>> ownOptions(List<Bytes> words) {
        List<List<Bytes>> options = new ArrayList<>();
        List<Bytes> rest = words;
        while (!rest.isEmpty() && rest.getFirst().toLatin1().matches("(?s)(?!--$)-.+")) {
            Optional<Syntax.Typed> next = line.syntax().next(rest);
            if (next.isEmpty()) {
                return Optional.empty();
            }
            options.add(rest.subList(0, next.get().length()));
            rest = rest.subList(next.get().length(), rest.size());
        }
        return Optional.of(options);
    }

    private List<Bytes> divided(List<Bytes> option) {
        Syntax.Typed typed = line.syntax().next(option).orElseThrow();
        List<Bytes> words = new ArrayList<>(List.of(Bytes.utf8(Syntax.dashed(typed.option()))));
        words.addAll(typed.values());
        return words;
    }

    /** There is one for a line that has {@code --explain}. */
    public Explanation explanation() {
        Vocabulary dialect = dialect();
        Translation translated = requireNonNull(translation);
        if (!translated.fitsOnALine()
                || (dialect != null && DialectChoice.lockIn(origin.standing()).isPresent())) {
            return Explanation.asTyped(dialect, translated, arguments, typedOptions());
        }
        List<String> installed = origin.catalog().get().ranked(Dialect.FRAMEWORK).stream()
                .map(ComponentInfo::name)
                .toList();
        return Explanation.of(dialect, translated, installed);
    }
}
