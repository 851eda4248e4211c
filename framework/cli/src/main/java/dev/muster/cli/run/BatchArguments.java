package dev.muster.cli.run;

import dev.muster.cli.dialect.ReadLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.OptionKinds;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dialect.ShellWords;
import dev.muster.posix.process.ThisProcess;
import dev.muster.server.batch.BatchJob;
import dev.muster.server.batch.BatchResults;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Divides the command line of a batch among its jobs, the daemons that it starts, and its records. */
final class BatchArguments {
    private static final Set<String> OWN = Set.of("dvm", "batch", "each", "results", "resume");

    /** The daemons have these, and the files that they name may be pipes, which can be read only once. */
    private static final Set<String> ONLY_FOR_DAEMONS = Set.of("--host", "--hostfile", "--tune");

    /** These decide what a job computes. Hosts, time limits and the like may change from one run of a sweep to the next. */
    private static final Set<String> DEFINING = Set.of(
            "-n",
            "-x",
            "--genv",
            "--env",
            "--rank-env",
            "--unset-env",
            "--genvlist",
            "--envlist",
            "--wdir",
            "--preload-files",
            "--app");

    private static final Bytes RESUME = Bytes.utf8(Syntax.dashed(JobOptions.RESUME));

    private final ReadLine read;
    private final List<CommandLine> lines;
    private final List<List<Bytes>> options = new ArrayList<>();
    private final List<Bytes> command;

    BatchArguments(ReadLine read, List<Bytes> arguments) {
        this.read = read;
        lines = read.line().lines();
        int at = 0;
        for (List<Bytes> option : read.typedOptions()) {
            int end = at + option.size();
            if (end > arguments.size() || !arguments.subList(at, end).equals(option)) {
                break;
            }
            at = end;
            if (!OWN.contains(nameOf(option))) {
                options.add(option);
            }
        }
        command = arguments.subList(at, arguments.size());
        List<Option> late = Syntax.uses(lines.subList(1, lines.size()), OWN.toArray(new String[0]));
        if (!late.isEmpty()) {
            throw new Refusal(
                    Syntax.dashed(late.getFirst()) + " is given after a ':'", "Put it before the first program.");
        }
    }

    static String nameOf(List<Bytes> option) {
        return Syntax.nameOf(option.getFirst().toString());
    }

    /** The options that the jobs get, as they were typed. */
    List<List<Bytes>> forJobs() {
        if (Syntax.has(lines, "dvm")) {
            return options;
        }
        // With several programs, hosts also say which runs where.
        Set<String> dropped = lines.size() == 1 ? ONLY_FOR_DAEMONS : Set.of("--tune");
        return options.stream()
                .filter(option -> {
                    List<String> names = meaningOf(option);
                    return names.isEmpty() || !dropped.containsAll(names);
                })
                .toList();
    }

    EachTemplate template() {
        return new EachTemplate(forJobs(), command);
    }

    /** Returns what makes the arguments of a job. It may refuse a line. */
    Function<BatchJob, List<Bytes>> ofJob() {
        Function<BatchJob, List<Bytes>> typed;
        if (Syntax.has(lines, "each")) {
            EachTemplate template = template();
            typed = job -> template.fill(job.line().words().getFirst(), job.number());
        } else {
            BatchDefaults defaults = new BatchDefaults(forJobs(), read::meaningOf);
            typed = job -> defaults.applyTo(job.line().words());
        }
        return Syntax.has(lines, "resume") ? typed.andThen(this::resuming) : typed;
    }

    /** A job that takes snapshots goes on from its own. */
    private List<Bytes> resuming(List<Bytes> words) {
        if (words.stream().noneMatch(word -> word.toLatin1().contains("snapshot-dir"))
                || !meaningOf(words).contains("--snapshot-dir")) {
            return words;
        }
        List<Bytes> all = new ArrayList<>(words);
        all.addFirst(RESUME);
        return all;
    }

    /** Returns the options of {@code muster dvm start} for a batch that has no DVM. */
    List<Bytes> forDaemons() {
        List<Option> uses = new ArrayList<>(PlacementOption.HOSTS.uses(lines));
        uses.addAll(PlacementOption.HOSTFILE.uses(lines));
        uses.addAll(Syntax.uses(lines, "tune", "mca", "gmca", ParameterOptions.PREFIX, ParameterOptions.PRELOAD));
        List<Bytes> words = new ArrayList<>();
        for (Option use : uses) {
            List<Bytes> option = new ArrayList<>(List.of(Bytes.utf8(Syntax.dashed(use))));
            for (String value : use.getValuesList()) {
                // The head is another process, with descriptors of its own.
                String path = value.replaceFirst("^/(dev|proc/self)/fd/", "/proc/" + ThisProcess.id() + "/fd/");
                option.add(Bytes.wrap(FileNames.encode(path)));
            }
            if (!EachTemplate.hasField(option)) {
                words.addAll(option);
            } else if (use.getArgs() == 1) {
                throw new Refusal(
                        Syntax.dashed(use) + " differs from job to job, but the daemons are started once",
                        "Start them with 'muster dvm start', and add --dvm.");
            }
        }
        return words;
    }

    /** Returns the words that must be the same when a sweep is resumed. */
    String defining() {
        List<Bytes> words = new ArrayList<>();
        for (List<Bytes> option : options) {
            List<List<Bytes>> meaning = read.meaningOf(option);
            if (meaning.isEmpty()) {
                words.addAll(option);
            }
            meaning.forEach(own -> words.addAll(defining(own)));
        }
        words.addAll(command);
        return ShellWords.join(words);
    }

    private static List<Bytes> defining(List<Bytes> option) {
        String name = OptionKinds.usualName(option.getFirst().toString());
        if (!DEFINING.contains(name)) {
            return List.of();
        }
        List<Bytes> values = option.subList(1, option.size());
        List<Bytes> variable = OptionKinds.passedVariable(name, values);
        List<Bytes> words = new ArrayList<>(List.of(Bytes.utf8(name)));
        if (variable.size() == 2) {
            words.add(Bytes.join(
                    List.of(variable.getFirst(), Bytes.utf8("="), BatchResults.concealed(variable.getLast()))));
        } else {
            words.addAll(values);
        }
        return words;
    }

    private List<String> meaningOf(List<Bytes> words) {
        return read.meaningOf(words).stream()
                .map(option -> OptionKinds.usualName(option.getFirst().toString()))
                .toList();
    }
}
