package dev.muster.cli.restart;

import dev.muster.cli.dialect.CommandReader;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.StallOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.RestartJob;
import dev.muster.dvm.Submission;
import dev.muster.mca.Setting;
import dev.muster.posix.child.Programs;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.server.client.DvmClient;
import dev.muster.server.client.ImpliedDvm;
import dev.muster.server.job.Caller;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import dev.muster.server.job.PlainRun;
import dev.muster.server.job.SnapshotLocation;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.StoredInput;
import dev.muster.sstore.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code muster restart}: runs the job that a snapshot describes, with this process as its head or in a DVM. */
public final class RestartCommand {
    private static final String USAGE = """
            Usage: muster restart [OPTION...] DIR

            Runs a job again from the newest good snapshot in DIR, which is a folder or a URL.
            An option replaces the stored ones of its kind.
            """;
    private static final Parameter<Long> SEQ =
            Parameter.of("--seq", "", "a snapshot's number", "", text -> Long.valueOf(text.strip()));
    private static final Set<String> JOB_OPTIONS = Set.of(
            "max-restarts",
            "min-ranks",
            "checkpoint-every",
            "save-before-end",
            "requeue",
            "restart-args",
            "timeout",
            StallOptions.TIMEOUT,
            StallOptions.FILE,
            "report",
            "report-bindings",
            "output-filename",
            "stdout-file",
            "stderr-file",
            "tty",
            "stdin");

    private final Syntax syntax = new Syntax("restart", allOptions(), JobOptions.BYTE_VALUED);
    private final JobOrigin origin;
    private final CommandReader reader;
    private final List<String> named;
    private final List<CommandLine> typed;

    public RestartCommand(List<Bytes> arguments, JobOrigin origin) {
        this.origin = origin;
        reader = new CommandReader(origin);
        Syntax.Arguments all = reader.options(syntax, arguments);
        typed = all.lines();
        named = all.words();
    }

    public static int run(Invocation invocation, List<Bytes> arguments) {
        ImpliedDvm implied = ImpliedDvm.of(invocation.environment());
        OptionalInt status = implied == null ? OptionalInt.empty() : implied.offer(arguments, true);
        if (status.isPresent()) {
            return status.getAsInt();
        }
        RestartCommand command = new RestartCommand(arguments, PlainRun.origin(invocation));
        command.syntax.answerQuestions(invocation, command.typed, USAGE);
        Optional<String> dvm = Syntax.single(command.typed, JobOptions.DVM.getKey());
        if (dvm.isPresent()) {
            return DvmClient.run(dvm.get(), new RestartJob(new Submission(arguments, true)));
        }
        ParsedJob job = command.job();
        if (implied != null) {
            implied.allowPlainRun();
        }
        return PlainRun.run(invocation, job);
    }

    /** The options that were typed. */
    public List<CommandLine> options() {
        return typed;
    }

    /** Returns the job, which is known in full only once its snapshot has been found. Or refuses. */
    public ParsedJob job() {
        OptionalLong number = Syntax.single(typed, "seq")
                .map(text -> OptionalLong.of(SEQ.parse(text, Setting.COMMAND_LINE)))
                .orElse(OptionalLong.empty());
        if (named.size() != 1) {
            throw new Refusal(
                    named.isEmpty() ? "no folder was given" : "several folders were given: " + String.join(", ", named),
                    "Name the one that was given to --snapshot-dir: muster restart DIR.");
        }

        List<Setting> settings = reader.given(typed).settings();
        SnapshotLocation location = JobOptions.snapshotLocation(
                named.getFirst(), origin.caller(), () -> origin.configure().apply(settings));
        return new ParsedJob(
                new ParsedJob.FolderChoice(location, true, number),
                snapshot -> resolve(snapshot.orElseThrow(), location, settings),
                null);
    }

    private ParsedJob.ReadyJob resolve(Snapshot snapshot, SnapshotLocation location, List<Setting> settings) {
        Caller caller = origin.caller();
        requireSizeAllowed(snapshot);
        StoredJob stored =
                inFolder(reader.stored(StoredJob.read(snapshot)), caller).replacing(replaced(), words());
        List<Setting> given = new ArrayList<>(location.toStore(stored.parameters()));
        given.addAll(settings);
        Configuration configuration = origin.configure().apply(given);
        JobLine line = stored.line();
        Optional<StoredInput> input =
                StoredInput.read(snapshot.job()).filter(_ -> StoredInput.isWantedBy(caller.pid()));
        return new ParsedJob.ReadyJob(
                configuration,
                line.request(configuration, caller.in(stored.folder(), input.isEmpty()), origin.environment()),
                JobOptions.checkpointPeriod(line.lines()),
                StoredJob.of(line, stored.folder(), origin.environment(), location.toStore(given))
                        .toLists(),
                input);
    }

    private void requireSizeAllowed(Snapshot snapshot) {
        String ranks = PlacementOption.RANKS.value(typed);
        List<Bytes> sizes = snapshot.job().getOrDefault(SavedJob.PROGRAM_SIZES, List.of());
        if (ranks != null && sizes.size() > 1) {
            throw new Refusal("a restart cannot change the number of ranks of a job of several programs", "Drop -n.");
        }
        if (ranks != null && StoredJob.bindsRanks(snapshot.job()) && !sizes.equals(List.of(Bytes.utf8(ranks)))) {
            throw new Refusal(
                    "a restart cannot change the number of ranks of this job",
                    "Drop -n: each rank goes on from its own save. Only a job with --snapshot-files can change its size.");
        }
    }

    private static List<Option> allOptions() {
        List<Option> options = new ArrayList<>(List.of(
                JobOptions.DVM,
                Syntax.option("seq", "N", "Go on from snapshot N."),
                Syntax.option("wdir", "FOLDER", "Run in this folder, and not where the job was typed.")));
        PlacementOption.RANKS.addTo(options, "Another number of ranks, for a job with --snapshot-files.");
        PlacementOptions.all().stream()
                .filter(option -> !PlacementOption.RANKS.spellings().contains(option.getKey()))
                .forEach(options::add);
        JobOptions.all().stream()
                .filter(option -> JOB_OPTIONS.contains(option.getKey()))
                .forEach(options::add);
        options.addAll(ParameterOptions.all());
        options.addAll(ParameterOptions.ofDaemons());
        return options;
    }

    /** A folder that is missing would send the ranks to the home folder, and their results with them. */
    private StoredJob inFolder(StoredJob job, Caller caller) {
        Optional<Bytes> named =
                Syntax.single(typed, "wdir").map(name -> StoredJob.absolute(caller.folder(), Bytes.latin1(name)));
        StoredJob placed = named.map(job::movedTo).orElse(job);
        boolean leavesIt = Syntax.uses(placed.line().lines(), "wdir", "wd").stream()
                .anyMatch(use -> use.getValue().startsWith("/"));
        if (!leavesIt && !Programs.isFolder(placed.folder())) {
            throw new Refusal(
                    "the job's folder '" + placed.folder() + "' is not there",
                    "Say where it is now with --wdir FOLDER.");
        }
        return placed;
    }

    private List<Bytes> words() {
        List<Option> options = new ArrayList<>(List.of(typed.getFirst().getOptions()));
        options.removeIf(option -> Set.of("seq", "wdir").contains(option.getKey()));
        return StoredJob.words(options, origin.caller().folder(), origin.environment());
    }

    private Set<String> replaced() {
        Set<String> names = new HashSet<>();
        typed.getFirst().iterator().forEachRemaining(option -> names.add(option.getKey()));
        for (List<PlacementOption> kind : PlacementOptions.KINDS) {
            if (kind.stream().anyMatch(option -> option.isIn(typed))) {
                kind.forEach(option -> names.addAll(option.spellings()));
            }
        }
        if (PlacementOptions.KINDS.getFirst().stream().anyMatch(option -> option.isIn(typed))) {
            names.addAll(PlacementOption.NO_LOCAL.spellings());
        }
        if (names.contains("output-filename")) {
            names.addAll(List.of("stdout-file", "stderr-file"));
        } else if (names.contains("stdout-file") || names.contains("stderr-file")) {
            names.add("output-filename");
        }
        if (PlacementOption.RANKS.isIn(typed)) {
            names.addAll(PlacementOption.RANKS.spellings());
        }
        if (names.contains(StallOptions.TIMEOUT) && StallOptions.timeout(typed).isZero()) {
            names.add(StallOptions.FILE);
        }
        if (names.contains("stdin")) {
            names.add("tty");
        } else if (Syntax.single(typed, "tty")
                .filter(rank -> !rank.equalsIgnoreCase("none"))
                .isPresent()) {
            names.add("stdin");
        }
        names.remove("wdir");
        return names;
    }
}
