package dev.muster.cli.restart;

import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.PlacementOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.run.RunCommand;
import dev.muster.cli.run.Saving;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.mca.Setting;
import dev.muster.posix.Programs;
import dev.muster.posix.StandardStreams;
import dev.muster.posix.ThisProcess;
import dev.muster.runtime.job.JobRequest;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.snapshots.LockedFolder;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.Sstore;
import dev.muster.sstore.shared.SnapshotFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** {@code muster restart}: makes this process the head of the job that a snapshot describes. */
public final class RestartCommand {
    private static final String USAGE = """
            Usage: muster restart [OPTION...] DIR

            Runs a job again from the newest good snapshot in DIR. An option replaces the stored ones of its kind.
            """;
    private static final Parameter<Long> SEQ =
            Parameter.of("--seq", "", "a snapshot's number", "", text -> Long.valueOf(text.strip()));
    private static final Set<String> JOB_OPTIONS =
            Set.of("max-restarts", "checkpoint-every", "timeout", "report-bindings", "output-filename");

    private RestartCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        Syntax syntax = new Syntax("restart", options(), JobOptions.BYTE_VALUED);
        List<String> named = new ArrayList<>();
        List<CommandLine> typed = List.of(syntax.parseAll(arguments, named));
        syntax.answerQuestions(invocation, typed, USAGE);
        if (PlacementOption.RANKS.isIn(typed)) {
            throw new Refusal(
                    "a restart cannot change the number of ranks", "Drop -n: each rank goes on from its own save.");
        }
        OptionalLong number = Syntax.single(typed, "seq")
                .map(text -> OptionalLong.of(SEQ.parse(text, Setting.COMMAND_LINE)))
                .orElse(OptionalLong.empty());
        // How many to keep is among the stored parameters.
        LockedFolder folder = LockedFolder.open(existingFolder(named), Integer.MAX_VALUE, invocation.loop());
        Snapshot snapshot = find(folder, number, named.getFirst());

        StoredJob stored =
                inFolder(StoredJob.read(snapshot), typed).replacing(replaced(typed), words(invocation, typed));
        List<Setting> given = new ArrayList<>(stored.parameters());
        given.addAll(ParameterOptions.given(typed, new Caller.Self(null), invocation.environment()));
        Configuration configuration = Configuration.load(invocation, given);
        folder.keepNewest(configuration.settings().get(Sstore.KEEP));
        JobLine line = stored.line();
        StoredJob again = StoredJob.of(line, stored.folder(), invocation.environment(), configuration.given());
        JobRequest request = line.request(configuration, new Caller.Self(stored.folder()), invocation.environment());
        return RunCommand.head(invocation, configuration, request, (node, selector, terminal) -> {
            Saving saving = Saving.resumed(node, selector, line, again, terminal, folder, snapshot);
            saving.job.stayWith(number);
            terminal.say("restarting from snapshot " + snapshot.id().number());
            return saving;
        });
    }

    private static List<Option> options() {
        List<Option> options = new ArrayList<>(List.of(
                Syntax.option("seq", "N", "Go on from snapshot N."),
                Syntax.option("wdir", "FOLDER", "Run in this folder, and not where the job was typed.")));
        for (Option option : PlacementOptions.all()) {
            boolean refused = PlacementOption.RANKS.spellings().contains(option.getKey());
            options.add(refused ? Syntax.option(option.getKey(), "N", null) : option);
        }
        JobOptions.all().stream()
                .filter(option -> JOB_OPTIONS.contains(option.getKey()))
                .forEach(options::add);
        options.addAll(ParameterOptions.all());
        return options;
    }

    private static Path existingFolder(List<String> named) {
        String remedy = "Name the one that was given to --snapshot-dir: muster restart DIR.";
        if (named.size() != 1) {
            throw new Refusal(
                    named.isEmpty() ? "no folder was given" : "several folders were given: " + String.join(", ", named),
                    remedy);
        }
        Path folder = Saving.path(named.getFirst());
        if (!Files.isDirectory(folder)) {
            throw new Refusal("there is no folder " + folder, remedy);
        }
        return folder;
    }

    private static Snapshot find(LockedFolder folder, OptionalLong number, String name) {
        SnapshotFolder.Found found = folder.findNow(number);
        found.passedOver().forEach(line -> System.err.print(StandardStreams.prefixed(line)));
        return found.snapshot()
                .orElseThrow(() -> new Refusal(
                        name + " holds no " + (found.passedOver().isEmpty() ? "" : "good ") + "snapshot"
                                + (number.isPresent() ? " " + number.getAsLong() : ""),
                        folder.nextEpoch() == 0
                                ? "Start the job afresh with 'muster run'."
                                : "'muster snapshots " + name + "' lists what it has."));
    }

    /** A folder that is missing would send the ranks to the home folder, and their results with them. */
    private static StoredJob inFolder(StoredJob job, List<CommandLine> typed) {
        Optional<Bytes> named = Syntax.single(typed, "wdir")
                .map(name -> StoredJob.absolute(ThisProcess.directory(), Bytes.latin1(name)));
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

    private static List<Bytes> words(Invocation invocation, List<CommandLine> typed) {
        List<Option> options = new ArrayList<>(List.of(typed.getFirst().getOptions()));
        options.removeIf(option -> Set.of("seq", "wdir").contains(option.getKey()));
        return StoredJob.words(options, ThisProcess.directory(), invocation.environment());
    }

    private static Set<String> replaced(List<CommandLine> typed) {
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
        names.remove("wdir");
        return names;
    }
}
