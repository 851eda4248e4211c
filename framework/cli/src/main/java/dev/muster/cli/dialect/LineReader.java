package dev.muster.cli.dialect;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.Request;
import dev.muster.dialect.shared.Strength;
import dev.muster.dialect.shared.Translation;
import dev.muster.dialect.shared.Translator;
import dev.muster.dialect.shared.Vocabulary;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Resolver;
import dev.muster.mca.Setting;
import dev.muster.runtime.Frameworks;
import dev.muster.server.job.JobOrigin;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** Reads what a caller has typed. It loads no dialect for a line that has only Muster's options and none of their variables. */
public final class LineReader {
    public static final Option EXPLAIN =
            Syntax.option("explain", "", "Show what each option, variable and file was taken to mean.");

    /** A translation that is under way. */
    private record Started(Translator translator, @Nullable Vocabulary dialect) {}

    private final JobOrigin origin;

    public LineReader(JobOrigin origin) {
        this.origin = origin;
    }

    /** Reads a job. For one that goes to a DVM it reads only the options, and the DVM does the rest. */
    public ReadLine job(String command, List<Option> ownOptions, List<Bytes> arguments) {
        return job(command, ownOptions, arguments, true);
    }

    /** Reads a job that a client has sent. */
    public JobLine jobOfDvm(List<Bytes> arguments) {
        return job("run", List.of(JobOptions.DVM), arguments, false).line();
    }

    private ReadLine job(String command, List<Option> ownOptions, List<Bytes> arguments, boolean isClient) {
        JobLine plain = null;
        try {
            plain = JobLine.parse(command, ownOptions, arguments);
        } catch (Refusal e) {
            // A dialect may know the option. If none does, the translation refuses it.
        }
        if (plain != null && needsNoTranslation(plain, isClient)) {
            return new ReadLine(plain, null, null, List.of());
        }
        return translate(JobLine.empty(command, ownOptions).syntax(), arguments, isClient, List.of());
    }

    /** The files of {@code --tune} may be pipes, so they are read once. {@code known} has their settings if that has been done. */
    private ReadLine translate(Syntax syntax, List<Bytes> arguments, boolean isClient, List<Setting> known) {
        Started started = start(syntax, arguments, known);
        Translator translator = started.translator;
        readParameters(translator, origin.standing(), untyped(known));
        translator.readLine(arguments);
        Request typed = translator.typed();
        List<Setting> tuned = known;
        if (!typed.has("--help") && !typed.has("-h") && !typed.has("--version")) {
            AppFile.read(typed);
            if (!isClient || !(typed.has("--dvm") || typed.has("--batch"))) {
                if (known.isEmpty()) {
                    tuned = ParameterOptions.tuned(typed.values("--tune"), origin.caller());
                    if (!DialectChoice.among(tuned).equals(DialectChoice.NONE)) {
                        return translate(syntax, arguments, isClient, tuned);
                    }
                    readParameters(translator, List.of(), untyped(tuned));
                }
                translator.readEnvironment(true);
            }
        }
        Translation translation = translator.finish();
        List<List<Bytes>> options =
                translation.options().stream().map(LineReader::flat).toList();
        return new ReadLine(
                JobLine.of(syntax, options, translation.commands(), tuned),
                started.dialect,
                translation,
                translator.optionsIn(arguments));
    }

    private boolean needsNoTranslation(JobLine line, boolean isClient) {
        List<Setting> settings = new ArrayList<>(origin.standing());
        settings.addAll(line.settings(origin.environment()));
        if (!DialectChoice.among(settings).text().isEmpty()) {
            return false;
        }
        if (line.isQuestion() || (isClient && Syntax.has(line.lines(), "dvm", "batch"))) {
            return true;
        }
        List<String> variables = new ArrayList<>();
        for (Option use : Syntax.uses(line.lines(), "x", "genv", "env")) {
            variables.add(use.getValue());
        }
        return !Syntax.has(line.lines(), "app", "tune", EXPLAIN.getKey()) && !isAnyWatched(variables, settings);
    }

    /** Whether a dialect watches one of these variables or settings, or one of the caller's variables. */
    private boolean isAnyWatched(List<String> variables, List<Setting> settings) {
        List<String> names = new ArrayList<>(variables);
        names.addAll(origin.environment().names());
        for (ComponentInfo component : origin.catalog().get().components()) {
            if (component.watched().isEmpty()) {
                continue;
            }
            for (String name : names) {
                if (component.watches(name)) {
                    return true;
                }
            }
            for (Setting setting : settings) {
                if (component.watches(Translator.PARAMETER_PREFIX + setting.name())
                        && !resolver().takes(setting.name(), setting.text())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Starts to translate in the dialect that the line chooses, or else in that of the variables and files. */
    private Started start(Syntax syntax, List<Bytes> arguments, List<Setting> tuned) {
        Refusal first = null;
        for (Setting seeming : DialectChoice.seemingIn(arguments)) {
            try {
                Started started = start(syntax, seeming);
                List<Bytes> options = flat(started.translator.optionsIn(arguments));
                if (DialectChoice.seemingIn(options).stream().limit(1).anyMatch(seeming::equals)) {
                    return started;
                }
            } catch (Refusal refusal) {
                first = first == null ? refusal : first;
            }
        }
        List<Setting> settings = new ArrayList<>(origin.standing());
        settings.addAll(untyped(tuned));
        Started started = start(syntax, DialectChoice.among(settings));
        if (first != null && !areProgramArguments(started.translator, arguments)) {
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

    private Started start(Syntax syntax, Setting choice) {
        InstalledDialects dialects = new InstalledDialects(origin.catalog().get(), choice);
        Vocabulary chosen = dialects.chosen();
        CommandOptions options = new CommandOptions(syntax, origin.caller(), resolver(), dialects);
        return new Started(new Translator(options, dialects, chosen, origin.environment()), chosen);
    }

    private Resolver resolver() {
        return new Resolver(origin.catalog().get(), Frameworks.ALL);
    }

    /** Returns these settings, and after them those of Muster's variables. */
    private List<Setting> untyped(List<Setting> tuned) {
        return ParameterOptions.given(tuned, origin.environment(), List.of());
    }

    private static void readParameters(Translator translator, List<Setting> standing, List<Setting> given) {
        for (Setting setting : standing) {
            translator.parameter(setting.name(), setting.text(), setting.source(), Strength.MUSTER_FILE);
        }
        for (Setting setting : given) {
            translator.parameter(setting.name(), setting.text(), setting.source(), Strength.MUSTER_VARIABLE);
        }
    }

    /** Reads the options of a command that runs no line of programs. Another launcher's count if they have one meaning. */
    public Syntax.Arguments options(Syntax syntax, List<Bytes> arguments) {
        return syntax.parseAll(inOwnOptions(syntax, arguments));
    }

    /** Returns the job with Muster's own options in the place of others that an earlier release has stored. */
    public StoredJob stored(StoredJob job) {
        Syntax syntax = JobLine.empty("run", List.of()).syntax();
        return job.withOptions(words -> inOwnOptions(syntax, words));
    }

    /** Each option that it rewrites is one word, as a snapshot stores it. */
    private List<Bytes> inOwnOptions(Syntax syntax, List<Bytes> arguments) {
        try {
            syntax.parseAll(arguments);
            return arguments;
        } catch (Refusal e) {
            Translator translator = start(syntax, DialectChoice.NONE).translator;
            translator.readScattered(arguments);
            Translation translation = translator.finish();
            List<Bytes> words = new ArrayList<>();
            for (List<Bytes> option : translation.options().getFirst()) {
                words.add(Bytes.latin1(
                        String.join("=", option.stream().map(Bytes::toLatin1).toList())));
            }
            for (Bytes word : translation.commands().getFirst()) {
                words.addAll(List.of(Bytes.utf8("--"), word));
            }
            return words;
        }
    }

    /** Returns the settings that such a command is given, with those that other launchers' variables stand for. */
    public List<Setting> settings(List<CommandLine> lines) {
        List<Setting> given = ParameterOptions.given(lines, origin.caller(), origin.environment());
        List<Setting> all = new ArrayList<>(origin.standing());
        all.addAll(given);
        if (!isAnyWatched(List.of(), all)) {
            return given;
        }
        Translator translator = start(JobLine.empty("run", List.of()).syntax(), DialectChoice.among(all)).translator;
        readParameters(translator, origin.standing(), given);
        translator.readEnvironment(false);
        List<Setting> settings = new ArrayList<>();
        for (List<Bytes> option : translator.finish().options().getFirst()) {
            if (option.getFirst().toString().equals("--mca")) {
                settings.add(new Setting(
                        option.get(1).toString(),
                        FileNames.decode(option.get(2).toArray()),
                        "another launcher's setting",
                        false));
            }
        }
        settings.addAll(given);
        return settings;
    }

    private static List<Bytes> flat(List<List<Bytes>> options) {
        return options.stream().flatMap(List::stream).toList();
    }
}
