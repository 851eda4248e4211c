package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.runtime.job.JobRequest;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * The arguments of {@code muster run}: for each program, its options and its command.
 *
 * @param tuned the settings in the files of {@code --tune}
 * @param derived the parameters among the options that stand for another launcher's settings, each with its true source
 */
public record JobLine(
        Syntax syntax,
        List<CommandLine> lines,
        List<List<Bytes>> commands,
        List<Setting> tuned,
        List<Setting> derived) {
    public static final Option APP =
            Syntax.option("app", "FILE", "File with one program and its options on each line.");

    private static final Bytes SEPARATOR = Bytes.utf8(":");

    /** Returns a line that has no program yet. */
    public static JobLine empty(String command, List<Option> ownOptions) {
        List<Option> options = new ArrayList<>(PlacementOptions.all());
        options.add(APP);
        options.addAll(JobOptions.all());
        options.addAll(ParameterOptions.all());
        options.addAll(ParameterOptions.ofDaemons());
        options.addAll(ownOptions);
        return new JobLine(
                new Syntax(command, options, JobOptions.BYTE_VALUED),
                new ArrayList<>(),
                new ArrayList<>(),
                List.of(),
                List.of());
    }

    /** Reads a line that has only Muster's own options, and none of the files that they name. */
    public static JobLine parse(String command, List<Option> ownOptions, List<Bytes> arguments) {
        JobLine job = empty(command, ownOptions);
        List<Bytes> rest = arguments;
        while (true) {
            Syntax.Parsed parsed = job.syntax.parse(rest);
            rest = rest.subList(parsed.length(), rest.size());
            int end = parsed.endedByDashes() ? -1 : rest.indexOf(SEPARATOR);
            job.lines.add(parsed.line());
            job.commands.add(end < 0 ? rest : rest.subList(0, end));
            if (end < 0) {
                return job;
            }
            rest = rest.subList(end + 1, rest.size());
        }
    }

    /** Returns the line of these programs, each with the words of its options. */
    public static JobLine of(
            Syntax syntax,
            List<List<Bytes>> options,
            List<List<Bytes>> commands,
            List<Setting> tuned,
            List<Setting> derived) {
        List<CommandLine> lines = new ArrayList<>();
        for (List<Bytes> words : options) {
            lines.add(syntax.parse(words).line());
        }
        return new JobLine(syntax, lines, commands, tuned, derived);
    }

    /** Returns the settings of its files, of the caller's variables and of its options, the weakest first. */
    public List<Setting> settings(Environment environment) {
        List<Setting> settings = ParameterOptions.given(tuned, environment, lines);
        for (Setting setting : derived) {
            int at = settings.indexOf(new Setting(setting.name(), setting.text(), Setting.COMMAND_LINE, false));
            if (at >= 0) {
                settings.set(at, setting);
            }
        }
        return settings;
    }

    /** Whether it asks for help or the version. */
    public boolean isQuestion() {
        return Syntax.has(lines, "help", "h", "version");
    }

    /** Returns the job, unless one of its options or variables would get round a locked parameter. */
    public JobRequest request(Configuration configuration, Caller caller, Environment environment) {
        JobRequest request = JobOptions.request(this, environment, configuration.forRanks(), caller);
        configuration.checkLocks(request);
        return request;
    }

    public void requirePrograms() {
        if (commands.contains(List.of())) {
            throw commands.size() == 1
                    ? new Refusal("no program was given", "Name one after the options: muster run -n 4 hostname")
                    : new Refusal(
                            "a ':' has no program on one side",
                            "A lone ':' separates programs. To pass one as an argument, put -- before the program.");
        }
    }
}
