package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.runtime.job.JobRequest;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The arguments of {@code muster run}: for each program, its options and its command. */
public record JobLine(Syntax syntax, List<CommandLine> lines, List<List<Bytes>> commands) {
    private static final Bytes SEPARATOR = Bytes.utf8(":");

    /** Returns a line that has no program yet. */
    public static JobLine empty(String command, List<Option> ownOptions) {
        List<Option> options = new ArrayList<>(PlacementOptions.all());
        options.add(AppFile.OPTION);
        options.addAll(JobOptions.all());
        options.addAll(ParameterOptions.all());
        options.addAll(ownOptions);
        return new JobLine(new Syntax(command, options, JobOptions.BYTE_VALUED), new ArrayList<>(), new ArrayList<>());
    }

    public static JobLine parse(String command, List<Option> ownOptions, List<Bytes> arguments) {
        return parse(command, ownOptions, arguments, Caller.SELF);
    }

    public static JobLine parse(String command, List<Option> ownOptions, List<Bytes> arguments, Caller caller) {
        JobLine job = empty(command, ownOptions);
        List<Bytes> rest = arguments;
        while (true) {
            Syntax.Parsed parsed = job.syntax.parse(rest);
            rest = rest.subList(parsed.length(), rest.size());
            int end = parsed.endedByDashes() ? -1 : rest.indexOf(SEPARATOR);
            job.lines.add(parsed.line());
            job.commands.add(end < 0 ? rest : rest.subList(0, end));
            if (end < 0) {
                return job.withAppFile(caller);
            }
            rest = rest.subList(end + 1, rest.size());
        }
    }

    private JobLine withAppFile(Caller caller) {
        Optional<String> file = Syntax.single(lines, AppFile.OPTION.getKey());
        if (file.isEmpty()) {
            return this;
        }
        if (commands.size() > 1 || !commands.getFirst().isEmpty()) {
            throw new Refusal("--app is given beside a program", "Name every program in the file, or drop --app.");
        }
        return AppFile.read(syntax, caller.fileToRead("app file", file.get()), lines.getFirst());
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
