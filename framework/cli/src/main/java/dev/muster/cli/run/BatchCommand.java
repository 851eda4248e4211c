package dev.muster.cli.run;

import dev.muster.cli.dialect.ReadLine;
import dev.muster.cli.options.BatchLine;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.PlacementOption;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.posix.io.StandardStreams;
import dev.muster.server.batch.Batch;
import dev.muster.server.batch.BatchFile;
import dev.muster.server.batch.BatchResults;
import dev.muster.server.client.ImpliedDvm;
import dev.muster.server.dvm.DvmNameLock;
import dev.muster.server.dvm.TemporaryDvm;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** {@code muster run} with {@code --batch} or {@code --each}. Like any client of a DVM, it boots no OSGi framework. */
final class BatchCommand {
    private BatchCommand() {}

    static int run(Invocation invocation, ReadLine read, List<Bytes> typed) {
        List<CommandLine> lines = read.line().lines();
        boolean each = Syntax.has(lines, "each");
        requireMatchingOptions(read.line(), each);
        BatchArguments arguments = new BatchArguments(read, typed);
        checkShared(read.line(), arguments, each);

        String fileName = Syntax.single(lines, "batch", "each").orElseThrow();
        BatchFile file =
                BatchFile.open(fileName, each ? EachTemplate::split : line -> ShellWords.split(line.stripLeading()));
        Optional<String> named = Syntax.single(lines, "dvm");
        ImpliedDvm implied = ImpliedDvm.of(invocation.environment());
        if (named.isEmpty() && implied != null) {
            named = implied.forBatch(
                    choosesDaemons(read.line(), invocation.environment()),
                    name -> DvmNameLock.pid(new DvmFolder(), name));
        }
        DvmFolder folder = new DvmFolder();
        // Earlier results are replaced only when there are daemons to make new ones. Resuming replaces nothing.
        boolean resume = Syntax.has(lines, "resume");
        BatchResults resumed = resume ? results(lines, fileName, arguments, true) : null;
        Optional<String> resultsFile = Syntax.single(lines, "results");
        if (resume) {
            TemporaryDvm.awaitEarlier(folder, resultsFile.orElseThrow());
        }
        try (TemporaryDvm own = named.isPresent()
                ? null
                : TemporaryDvm.start(invocation, folder, arguments.forDaemons(), resultsFile)) {
            DvmConnection dvm = own != null ? own.connect() : DvmConnection.open(folder, named.orElseThrow());
            try (BatchResults results = resume ? resumed : results(lines, fileName, arguments, false)) {
                return Batch.run(invocation, dvm, file, arguments.ofJob(), results);
            } finally {
                dvm.close();
            }
        }
    }

    private static boolean choosesDaemons(JobLine line, Environment variables) {
        return PlacementOption.HOSTS.isIn(line.lines())
                || PlacementOption.HOSTFILE.isIn(line.lines())
                || Syntax.has(line.lines(), "tune")
                || line.settings(variables).stream().anyMatch(setting -> Configuration.isOfTheDaemons(setting.name()));
    }

    private static void requireMatchingOptions(JobLine line, boolean each) {
        boolean batch = Syntax.has(line.lines(), "batch");
        if (batch == each) {
            throw each
                    ? new Refusal("--each is given beside --batch", "Keep one of the two.")
                    : new Refusal("--results is given without --batch or --each", "Add one of them, or drop it.");
        }
        if (Syntax.has(line.lines(), "tty")) {
            throw new Refusal(
                    "--tty is given beside --" + (each ? "each" : "batch") + ", whose jobs have no terminal",
                    "Run the one job that needs it by itself.");
        }
        if (each) {
            line.requirePrograms();
        } else if (!line.commands().equals(List.of(List.of()))) {
            throw new Refusal(
                    "--batch is given beside a program",
                    "Name each job's program on its line of the file, or run one program for each line with --each.");
        }
        if (Syntax.has(line.lines(), "resume") && !Syntax.has(line.lines(), "results")) {
            throw new Refusal(
                    "--resume is given without --results, which says what jobs have succeeded",
                    "Give each run of the sweep the same --results FILE.");
        }
    }

    /** What is wrong here would otherwise fail every job. */
    private static void checkShared(JobLine typed, BatchArguments arguments, boolean each) {
        JobLine line = typed;
        List<List<Bytes>> options = arguments.forJobs();
        if (each) {
            arguments.template().requireField();
            arguments.template().requireOwnRestartFiles();

            // An option that has a field differs from job to job, and is checked with each.
            options = options.stream()
                    .filter(option -> !EachTemplate.hasField(option))
                    .toList();
            line = EachTemplate.withoutFields(typed);
        }
        JobOptions.request(BatchLine.checkShared(line), new Environment(), List.of(), Caller.SELF);
        JobOptions.checkpointPeriod(line.lines());
        // A dialect may translate its option of that name only in the DVM.
        for (List<Bytes> option : options) {
            if (BatchArguments.nameOf(option).equals("output-filename")) {
                BatchLine.requireOnePerJob("output-filename", option.getLast().toLatin1());
            }
        }
    }

    private static @Nullable BatchResults results(
            List<CommandLine> lines, String batchFile, BatchArguments arguments, boolean resume) {
        return Syntax.single(lines, "results")
                .map(file -> BatchResults.open(
                        file,
                        batchFile,
                        arguments.defining(),
                        resume,
                        warning -> System.err.print(StandardStreams.prefixed(warning))))
                .orElse(null);
    }
}
