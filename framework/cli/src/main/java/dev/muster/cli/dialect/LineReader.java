package dev.muster.cli.dialect;

import dev.muster.cli.dialect.Translators.Started;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.shared.Translation;
import dev.muster.dialect.shared.Translator;
import dev.muster.mca.Setting;
import dev.muster.server.job.JobOrigin;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

/** Reads a job that a caller has typed. It loads no dialect for a line that has only Muster's options and none of their variables. */
public final class LineReader {
    public static final Option EXPLAIN =
            Syntax.option("explain", "", "Show what each option, variable and file was taken to mean.");

    private final JobOrigin origin;
    private final Translators translators;

    public LineReader(JobOrigin origin) {
        this.origin = origin;
        translators = new Translators(origin);
    }

    /** Reads a job. For one that goes to a DVM it reads only the options, and the DVM does the rest. */
    public ReadLine job(String command, List<Option> ownOptions, List<Bytes> arguments) {
        return job(command, ownOptions, arguments, true);
    }

    /** Reads a job that a client has sent. */
    public ReadLine jobOfDvm(List<Bytes> arguments) {
        return job("run", List.of(JobOptions.DVM), arguments, false);
    }

    private ReadLine job(String command, List<Option> ownOptions, List<Bytes> arguments, boolean isClient) {
        JobLine plain = null;
        try {
            plain = JobLine.parse(command, ownOptions, arguments);
        } catch (Refusal e) {
            // A dialect may know the option. If none does, the translation refuses it.
        }
        if (plain != null && needsNoTranslation(plain, isClient)) {
            return new ReadLine(plain, null, null, arguments, origin);
        }
        return translate(JobLine.empty(command, ownOptions).syntax(), arguments, isClient, List.of());
    }

    /** The files of {@code --tune} may be pipes, so they are read once. {@code known} has their settings if that has been done. */
    private ReadLine translate(Syntax syntax, List<Bytes> arguments, boolean isClient, List<Setting> known) {
        Started started = start(syntax, arguments, known);
        DialectChoice.requireAllowed(started.choice(), origin.standing());
        Translator translator = started.translator();
        Translators.readParameters(translator, origin.standing(), untyped(known));
        translator.readLine(arguments);
        Request typed = translator.typed();
        List<Setting> tuned = known;
        if (!typed.has("--help") && !typed.has("-h") && !typed.has("--version")) {
            AppFile.read(typed);
            if (!isClient || !(typed.has("--dvm") || typed.has("--batch") || typed.has("--each"))) {
                if (known.isEmpty()) {
                    tuned = ParameterOptions.tuned(typed.values("--tune"), origin.caller());
                    if (!DialectChoice.among(tuned).equals(DialectChoice.NONE)) {
                        return translate(syntax, arguments, isClient, tuned);
                    }
                    Translators.readParameters(translator, List.of(), untyped(tuned));
                }
                translator.readEnvironment(true);
                if (!isClient) {
                    translator.dropDaemonSettings();
                }
            }
        }
        Translation translation = translator.finish();
        List<List<Bytes>> options =
                translation.options().stream().map(LineReader::flat).toList();
        return new ReadLine(
                JobLine.of(
                        syntax,
                        options,
                        translation.commands(),
                        tuned,
                        new OptionSources(translation.derived()).settings()),
                started,
                translation,
                arguments,
                origin);
    }

    private boolean needsNoTranslation(JobLine line, boolean isClient) {
        List<Setting> settings = new ArrayList<>(origin.standing());
        settings.addAll(line.settings(origin.environment()));
        if (!DialectChoice.among(settings).text().isEmpty()) {
            return false;
        }
        if (line.isQuestion() || (isClient && Syntax.has(line.lines(), "dvm", "batch", "each"))) {
            return true;
        }
        List<String> variables = new ArrayList<>();
        for (Option use : Syntax.uses(line.lines(), "x", "genv", "env")) {
            variables.add(use.getValue());
        }
        return !Syntax.has(line.lines(), "app", "tune", EXPLAIN.getKey())
                && !translators.isAnyWatched(variables, settings);
    }

    /** Starts to translate in the dialect that the line chooses, or else in that of the variables and files. */
    private Started start(Syntax syntax, List<Bytes> arguments, List<Setting> tuned) {
        Refusal first = null;
        for (Setting seeming : DialectChoice.seemingIn(arguments)) {
            try {
                Started started = translators.start(syntax, seeming);
                List<Bytes> options = flat(started.translator().optionsIn(arguments));
                if (DialectChoice.seemingIn(options).stream().limit(1).anyMatch(seeming::equals)) {
                    return started;
                }
            } catch (Refusal refusal) {
                first = first == null ? refusal : first;
            }
        }
        List<Setting> settings = new ArrayList<>(origin.standing());
        settings.addAll(untyped(tuned));
        Started started = translators.start(syntax, DialectChoice.among(settings));
        if (first != null && !areProgramArguments(started.translator(), arguments)) {
            throw first;
        }
        return started;
    }

    /** Whether the line can be read, and what looked like a choice of dialect is none of its options. */
    private static boolean areProgramArguments(Translator translator, List<Bytes> arguments) {
        try {
            return translator.optionsIn(arguments).stream().noneMatch(DialectChoice::isMadeBy);
        } catch (Refusal e) {
            return false;
        }
    }

    /** Returns these settings, and after them those of Muster's variables. */
    private List<Setting> untyped(List<Setting> tuned) {
        return ParameterOptions.given(tuned, origin.environment(), List.of());
    }

    private static List<Bytes> flat(List<List<Bytes>> options) {
        return options.stream().flatMap(List::stream).toList();
    }
}
