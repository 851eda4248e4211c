package dev.muster.cli.run;

import dev.muster.cli.dialect.LineReader;
import dev.muster.cli.dialect.ReadLine;
import dev.muster.cli.options.BatchLine;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.StoredJob;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.RunJob;
import dev.muster.dvm.Submission;
import dev.muster.runtime.job.JobRequest;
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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** {@code muster run}: runs a job with this process as its head, or in a DVM. */
public final class RunCommand {
    private static final String USAGE = """
            Usage: muster run [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM ...]

              muster run -n 4 ./solver input                              # 4 ranks on this machine
              muster run -H 'node[1-4]:8' ./solver input                  # 32 ranks on 4 hosts, over ssh
              muster run -H 'node[1-5]:8' -n 32 --max-restarts 3 ./solver # the same with a spare host, in case one crashes

            Runs the programs as the ranks of one job. After --, the rest is one program and its arguments.
            Other launchers' options work too, and --mca dialect NAME follows one throughout; see 'muster info dialect'.
            """;

    private static final Option BATCH = Syntax.option("batch", "FILE", "Run each line as a job; - is standard input.");
    private static final Option EACH =
            Syntax.option("each", "FILE", "Run the program once for each line: {} is its text, {line} its number.");
    private static final Option RESULTS =
            Syntax.option("results", "FILE", "With --batch or --each: write a line of JSON as each job ends.");

    private RunCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        ImpliedDvm implied = ImpliedDvm.of(invocation.environment());
        OptionalInt status = implied == null ? OptionalInt.empty() : implied.offer(arguments, false);
        if (status.isPresent()) {
            return status.getAsInt();
        }
        JobOrigin origin = PlainRun.origin(invocation);
        ReadLine read = read(origin, arguments);
        read.answerQuestions(invocation, USAGE);
        read.printWarnings();
        JobLine line = read.line();
        if (Syntax.has(line.lines(), BATCH.getKey(), EACH.getKey(), RESULTS.getKey())) {
            return BatchCommand.run(invocation, read, arguments);
        }
        line.requirePrograms();
        Optional<String> dvm = Syntax.single(line.lines(), JobOptions.DVM.getKey());
        if (dvm.isPresent()) {
            return DvmClient.run(dvm.get(), new RunJob(new Submission(arguments, true)));
        }
        ParsedJob job = job(read, origin);
        if (implied != null) {
            implied.allowPlainRun();
        }
        return PlainRun.run(invocation, job);
    }

    static ReadLine read(JobOrigin origin, List<Bytes> arguments) {
        return new LineReader(origin).job("run", List.of(JobOptions.DVM, BATCH, EACH, RESULTS), arguments);
    }

    /** Returns the job that the line describes, or refuses. */
    public static ParsedJob job(ReadLine read, JobOrigin origin) {
        try {
            return job(BatchLine.fill(read.line()), origin, read.sources());
        } catch (Refusal refusal) {
            throw read.withSources(refusal);
        }
    }

    private static ParsedJob job(JobLine line, JobOrigin origin, ParsedJob.@Nullable Hint hint) {
        Caller caller = origin.caller();
        Configuration configuration = origin.configure().apply(line.settings(origin.environment()));
        JobRequest request = line.request(configuration, caller, origin.environment());
        Optional<String> name = Syntax.single(line.lines(), "snapshot-dir");
        boolean resumes = Syntax.has(line.lines(), JobOptions.RESUME.getKey());
        if (name.isEmpty()) {
            for (String option : List.of("checkpoint-every", "snapshot-files", "restart-args")) {
                if (Syntax.has(line.lines(), option)) {
                    throw new Refusal(
                            "--" + option + " is given without --snapshot-dir",
                            "Name a folder for the snapshots with --snapshot-dir.");
                }
            }
            if (resumes) {
                throw new Refusal(
                        "--resume is given without --snapshot-dir",
                        "Name the folder in which the job keeps its snapshots, and notes that it has finished.");
            }
            return new ParsedJob(
                    null,
                    _ -> new ParsedJob.ReadyJob(configuration, request, Duration.ZERO, Map.of(), Optional.empty()),
                    hint);
        }
        SnapshotLocation location = JobOptions.snapshotLocation(name.get(), caller, () -> configuration);
        StoredJob stored =
                StoredJob.of(line, caller.folder(), origin.environment(), location.toStore(configuration.given()));
        ParsedJob.ReadyJob job = new ParsedJob.ReadyJob(
                configuration, request, JobOptions.checkpointPeriod(line.lines()), stored.toLists(), Optional.empty());
        if (!resumes) {
            return new ParsedJob(new ParsedJob.FolderChoice(location, false, OptionalLong.empty()), _ -> job, hint);
        }
        Resumption resumption =
                new Resumption(line, job.description(), StoredInput.fileOf(caller.pid()), location.name());
        return new ParsedJob(
                new ParsedJob.FolderChoice(location, false, OptionalLong.empty(), Optional.of(resumption)),
                first -> first.isEmpty()
                        ? job
                        : job.withRequest(resumption
                                .sizedFor(first.get().job())
                                .request(configuration, caller, origin.environment())),
                hint);
    }
}
