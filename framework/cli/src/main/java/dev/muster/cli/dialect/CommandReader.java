package dev.muster.cli.dialect;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.shared.Translation;
import dev.muster.dialect.shared.Translator;
import dev.muster.mca.Setting;
import dev.muster.server.job.JobOrigin;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.cli.CommandLine;

/** Reads what a caller has typed for a command that takes no line of programs, such as restart and doctor. */
public final class CommandReader {
    /**
     * What a command is given, with what other launchers' variables stand for.
     *
     * @param lines its options, with the hosts that a variable names if none are typed
     * @param settings the weakest first
     */
    public record Given(List<CommandLine> lines, List<Setting> settings) {}

    private static final Set<String> NAMING_HOSTS = Set.of("--host", "--hostfile");

    private final JobOrigin origin;
    private final Translators translators;

    public CommandReader(JobOrigin origin) {
        this.origin = origin;
        translators = new Translators(origin);
    }

    /** Reads the options. Another launcher's count if they have one meaning. */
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
            Translator translator =
                    translators.start(syntax, DialectChoice.NONE).translator();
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

    /** Takes the command's options, as one line. What variables say of a job's ranks counts when a job is read. */
    public Given given(List<CommandLine> lines) {
        List<Setting> given = ParameterOptions.given(lines, origin.caller(), origin.environment());
        List<Setting> all = new ArrayList<>(origin.standing());
        all.addAll(given);
        if (DialectChoice.among(all).text().isEmpty() && !translators.isAnyWatched(List.of(), all)) {
            return new Given(lines, given);
        }
        Syntax syntax = JobLine.empty("run", List.of()).syntax();
        Translator translator =
                translators.start(syntax, DialectChoice.among(all)).translator();
        Translators.readParameters(translator, origin.standing(), given);
        translator.readEnvironment(false);
        boolean hostsAreTyped = PlacementOptions.KINDS.getFirst().stream().anyMatch(option -> option.isIn(lines));
        CommandLine.Builder line = CommandLine.builder();
        lines.getFirst().iterator().forEachRemaining(line::addOption);
        Translation translation = translator.finish();
        List<Setting> settings = new OptionSources(translation.derived()).settings();
        for (List<Bytes> option : translation.options().getFirst()) {
            if (NAMING_HOSTS.contains(option.getFirst().toString()) && !hostsAreTyped) {
                syntax.parse(option).line().iterator().forEachRemaining(line::addOption);
            }
        }
        settings.addAll(given);
        return new Given(List.of(line.get()), settings);
    }
}
