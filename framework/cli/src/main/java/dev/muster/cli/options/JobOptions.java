package dev.muster.cli.options;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Parameter;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.filem.base.PreloadRequest;
import dev.muster.mca.Setting;
import dev.muster.odls.Conditions;
import dev.muster.posix.child.Programs;
import dev.muster.posix.process.Limit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.runtime.Timing;
import dev.muster.runtime.history.ReportOptions;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.preload.JobPreload;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.server.job.Caller;
import dev.muster.server.job.ForwardedSignals;
import dev.muster.server.job.SnapshotLocation;
import dev.muster.server.job.SnapshotPath;
import dev.muster.server.job.SnapshotUrl;
import dev.muster.server.node.Configuration;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** The options that say what ranks run with, and what becomes of their streams. */
public final class JobOptions {
    public static final Set<String> BYTE_VALUED = Set.of(
            "x",
            "genv",
            "env",
            "rank-env",
            "wdir",
            "wd",
            "output-filename",
            "report",
            "tag-format",
            OutputOptions.COPY_TAG,
            OutputOptions.OUTPUT_FILE,
            OutputOptions.ERROR_FILE,
            RestartFileOptions.ARGUMENTS,
            StallOptions.FILE,
            "preload-files");

    public static final Option DVM =
            Syntax.option("dvm", "NAME", "Run on daemons that are up already; see 'muster dvm'.");

    public static final Option RESUME = Syntax.option(
            "resume", "", "Do only what is left: go on from --snapshot-dir, or skip what --results has as succeeded.");

    private static final int JOB_ID_BYTES = 4;
    private static final String RANK_LIST = "[0-9]{1,7}(-[0-9]{1,7})?(,[0-9]{1,7}(-[0-9]{1,7})?)*+";
    private static final Parameter<Duration> TIMEOUT = Parameter.seconds("--timeout", 0, "");
    private static final Parameter<Duration> GRACE = Parameter.seconds("--grace", 2, "");
    private static final Parameter<Duration> CHECKPOINT_EVERY = Parameter.seconds("--checkpoint-every", 0, "");
    private static final Parameter<Duration> SAVE_BEFORE_END = Parameter.seconds("--save-before-end", 0, "");
    private static final Parameter<Integer> MAX_RESTARTS = Parameter.integer("--max-restarts", 0, 0, 1_000_000, "");
    private static final Parameter<Integer> STDIN = Parameter.of(
            "--stdin", "0", "a rank, a list such as 2-4,6, 'all' or 'none'", "", text -> switch (text.toLowerCase(
                    Locale.ROOT)) {
                case "all" -> LaunchSpec.ALL_RANKS;
                case "none" -> LaunchSpec.NO_RANK;
                default -> isList(text) ? LaunchSpec.ALL_RANKS : Integer.parseInt(text.replace('-', ' '));
            });

    private JobOptions() {}

    public static List<Option> all() {
        List<Option> all = new ArrayList<>(VariableOptions.all());
        all.addAll(List.of(
                Syntax.option("wdir", "FOLDER", "Where this program starts. Default: the current folder."),
                Syntax.option("wd", "FOLDER", null),
                Syntax.option("umask", "MODE", "The ranks' umask, in octal. Default: your own."),
                Syntax.option(
                        ParameterOptions.ENV_FOR, "torch|jax", "Give the ranks the variables that this library reads."),
                Syntax.option("pmi-port", "", "Serve PMI on a loopback port, for wrappers that close descriptors."),
                Syntax.option("preload-binary", "", "Send the programs to each node, and start the ranks beside them."),
                Syntax.option(
                        "preload-files", "A,B", "Send files or folders to each node, and start the ranks among them."),
                Syntax.option("stdin", "RANKS|all|none", "Who reads standard input. Default: rank 0."),
                Syntax.option(
                        "tty",
                        "RANK|none",
                        "Give this rank your terminal, for gdb or a shell. Ctrl-] q ends the job.")));
        all.addAll(OutputOptions.all());
        all.addAll(List.of(
                Syntax.option(
                        "report",
                        "FILE",
                        "At the end, write each rank's times, memory and status: JSON, or a page if *.html."),
                Syntax.option("report-exits", "", "At the end, say with which status each rank exited."),
                Syntax.option("report-bindings", "", "Say which CPUs each rank is bound to."),
                Syntax.option("timeout", "SECONDS", "End the job after this long, with status 124."),
                Syntax.option(
                        StallOptions.TIMEOUT,
                        "SECONDS",
                        "Fail the job if no rank writes output, saves or touches a watched file this long."),
                Syntax.option(
                        StallOptions.FILE,
                        "PATH",
                        "For --stall-timeout: watch this file too, such as a log. May be repeated."),
                Syntax.option("forward-signals", "A,B", "Pass these signals on to the ranks and their children."),
                Syntax.option(
                        "grace",
                        "SECONDS",
                        "Time between SIGTERM and SIGKILL. Default: " + GRACE.defaultText() + ", or Slurm's KillWait."),
                Syntax.option(
                        "max-restarts",
                        "K",
                        "Restart the job after a failure, up to K times, from its newest snapshot."),
                Syntax.option(
                        "min-ranks", "K", "If a lost host has no spare, restart the job smaller, down to K ranks."),
                Syntax.option(
                        "snapshot-dir",
                        "DIR",
                        "Let the ranks save, and keep their snapshots in this folder, or at this URL."),
                RESUME,
                Syntax.option(
                        RestartFileOptions.FILES,
                        "PATTERN",
                        "Make snapshots of these files, as the program finishes them. May be repeated."),
                Syntax.option(
                        RestartFileOptions.ARGUMENTS,
                        "WORDS",
                        "This program's arguments when it goes on from a snapshot: {args}, {file}, {dir}."),
                Syntax.option("checkpoint-every", "SECONDS", "Ask the ranks to save this often."),
                Syntax.option(
                        "save-before-end",
                        "SECONDS",
                        "Under Slurm: save and stop this long before the time limit; 0 for never."),
                Syntax.option("requeue", "", "After that stop, have Slurm queue the job again."),
                Syntax.option("timing", "", "At the end, say where the time went, phase by phase."),
                Syntax.option("allow-run-as-root", "", "Accepted, and not needed.")));
        return all;
    }

    public static JobRequest request(JobLine job, Environment callers, List<Setting> forRanks, Caller caller) {
        List<CommandLine> lines = job.lines();
        ParameterOptions.checkPrefix(lines);
        Environment environment = callers.copy();
        for (Setting setting : forRanks) {
            String name = "OMPI_MCA_" + setting.name();
            if (!setting.fromFile() || environment.bytes(name) == null) {
                environment.set(name, setting.text());
            }
        }
        List<ProgramSpec> programs = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Optional<String> folder = Syntax.single(List.of(lines.get(i)), "wdir", "wd");
            Bytes named = Bytes.latin1(folder.orElse(""));
            Bytes directory = named.indexOf('/', 0) == 0 ? named : caller.folder();
            programs.add(new ProgramSpec(
                    job.commands().get(i),
                    VariableOptions.given(lines, i, callers),
                    named.isEmpty() ? directory : Programs.resolve(directory, named),
                    folder.isPresent(),
                    VariableOptions.rules(lines, i)));
        }
        PlacementRequest placement = PlacementOptions.request(lines, caller);
        int terminalRank = Syntax.has(lines, "tty") ? TerminalOption.rank(lines) : LaunchSpec.NO_RANK;
        return new JobRequest(
                placement.binding().gpus().isEmpty() ? placement : GpuVariables.addTo(placement, programs, environment),
                programs,
                environment,
                conditions(lines, caller),
                terminalRank == LaunchSpec.NO_RANK ? value(STDIN, lines) : LaunchSpec.NO_RANK,
                listedReaders(Syntax.single(lines, "stdin").orElse("")),
                caller.sharesInput(),
                terminalRank,
                Syntax.has(lines, "tag-output", "l", "tag-format"),
                Syntax.has(lines, "timestamp-output"),
                Syntax.single(lines, "output-filename").map(name -> caller.fileToWrite(Bytes.latin1(name))),
                OutputOptions.layout(lines, caller),
                Syntax.has(lines, "forward-signals")
                        ? ForwardedSignals.parse(
                                Syntax.single(lines, "forward-signals").orElseThrow())
                        : List.of(),
                Syntax.has(lines, "report-exits"),
                value(TIMEOUT, lines),
                Syntax.has(lines, StallOptions.TIMEOUT, StallOptions.FILE) ? StallOptions.limit(lines) : null,
                Syntax.has(lines, "report-bindings"),
                Syntax.has(lines, "max-restarts") ? OptionalInt.of(value(MAX_RESTARTS, lines)) : OptionalInt.empty(),
                Syntax.has(lines, "preload-binary", "preload-files")
                        ? preload(lines, programs, environment, caller.folder())
                        : null,
                Syntax.has(lines, "timing") ? new Timing() : null,
                Syntax.has(lines, "report") ? report(lines, caller) : null,
                new SpawnLine(caller),
                timeLimit(lines));
    }

    private static ReportOptions report(List<CommandLine> lines, Caller caller) {
        String name = Syntax.single(lines, "report").orElseThrow();
        if (name.isEmpty() || name.startsWith("-")) {
            throw new Refusal(
                    "--report needs the name of a file, and has '" + Bytes.latin1(name) + "'",
                    "Name one, such as report.json or report.html.");
        }
        return new ReportOptions(caller.fileToWrite(Bytes.latin1(name)), caller.umask());
    }

    private static TimeLimitOptions timeLimit(List<CommandLine> lines) {
        TimeLimitOptions options = new TimeLimitOptions(
                Syntax.has(lines, "grace"),
                Syntax.has(lines, "save-before-end") ? Optional.of(value(SAVE_BEFORE_END, lines)) : Optional.empty(),
                Syntax.has(lines, "requeue"));
        if (options.requeue() && options.saveBeforeEnd().equals(Optional.of(Duration.ZERO))) {
            throw new Refusal(
                    "--requeue follows the save before the end, which --save-before-end 0 turns off",
                    "Drop one of them.");
        }
        return options;
    }

    private static JobPreload preload(
            List<CommandLine> lines, List<ProgramSpec> programs, Environment environment, Bytes folder) {
        List<PreloadRequest.ProgramSearch> searches = new ArrayList<>();
        if (Syntax.has(lines, "preload-binary")) {
            for (ProgramSpec program : programs) {
                Bytes name = program.command().getFirst();
                Environment variables = environment.copy().setAll(program.variables());
                searches.add(new PreloadRequest.ProgramSearch(name, () -> Programs.find(name, variables, folder)));
            }
        }
        List<String> lists = Syntax.uses(lines, "preload-files").stream()
                .map(Option::getValue)
                .toList();
        return new JobPreload(new PreloadRequest(PreloadRequest.names(lists), searches, folder));
    }

    public static Conditions conditions(List<CommandLine> lines, Caller caller) {
        Map<String, Long> limits = new HashMap<>();
        for (Limit limit : Limit.values()) {
            limits.put(limit.name(), caller.softLimit(limit));
        }
        return new Conditions(
                HexFormat.of().formatHex(ThisProcess.random(JOB_ID_BYTES).toArray()),
                Syntax.has(lines, "umask") ? umask(Syntax.single(lines, "umask").orElseThrow()) : caller.umask(),
                limits,
                OutputOptions.goesOnlyToFiles(lines) ? OptionalInt.empty() : caller.terminalSize(),
                Syntax.has(lines, "merge-stderr-to-stdout"),
                value(GRACE, lines));
    }

    /** Returns zero if the ranks are not asked to save. */
    public static Duration checkpointPeriod(List<CommandLine> lines) {
        return value(CHECKPOINT_EVERY, lines);
    }

    /**
     * Returns the snapshot folder or URL that the caller has named, or refuses.
     *
     * @param configuration is asked only for a URL
     */
    public static SnapshotLocation snapshotLocation(String name, Caller caller, Supplier<Configuration> configuration) {
        if (SnapshotUrl.isUrl(name)) {
            return new SnapshotUrl(SnapshotUrl.parse(name), configuration.get());
        }
        if (name.isEmpty()) {
            throw new Refusal("the snapshot folder has an empty name", "Name a folder.");
        }
        try {
            return new SnapshotPath(name, Path.of(caller.fileToRead("snapshot folder", name)));
        } catch (InvalidPathException e) {
            throw new Refusal(
                    "the path of the snapshot folder '" + name + "' is not UTF-8 text", "Name a folder whose path is.");
        }
    }

    private static boolean isList(String ranks) {
        return (ranks.contains(",") || ranks.contains("-")) && ranks.matches(RANK_LIST);
    }

    private static Ranges listedReaders(String ranks) {
        Ranges readers = Ranges.NONE;
        for (String item : isList(ranks) ? ranks.split(",", -1) : new String[0]) {
            String[] ends = item.split("-", -1);
            int first = Integer.parseInt(ends[0]);
            int last = Integer.parseInt(ends[ends.length - 1]);
            if (last < first) {
                throw new Refusal(
                        "--stdin has the range " + item + ", which runs backwards", "Write the lower rank first.");
            }
            readers = readers.union(Ranges.below(last + 1).without(Ranges.below(first)));
        }
        return readers;
    }

    private static int umask(String mode) {
        if (!mode.matches("0*[0-7]{1,3}")) {
            throw new Refusal("'" + mode + "' is no umask", "Give --umask an octal number up to 777, such as 022.");
        }
        return Integer.parseInt(mode, 8);
    }

    private static <T> T value(Parameter<T> option, List<CommandLine> lines) {
        return option.parse(
                Syntax.single(lines, option.name().substring(2)).orElse(option.defaultText()), Setting.COMMAND_LINE);
    }
}
