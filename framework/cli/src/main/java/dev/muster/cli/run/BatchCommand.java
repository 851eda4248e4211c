package dev.muster.cli.run;

import dev.muster.cli.dialect.ReadLine;
import dev.muster.cli.options.BatchLine;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dialect.ShellWords;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.server.batch.Batch;
import dev.muster.server.batch.BatchFile;
import dev.muster.server.batch.BatchResults;
import dev.muster.server.job.Caller;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** {@code muster run --dvm NAME --batch FILE}. Like any client of a DVM, it boots no OSGi framework. */
final class BatchCommand {
    private static final Set<String> OWN = Set.of("dvm", "batch", "results");

    private BatchCommand() {}

    static int run(Invocation invocation, ReadLine read) {
        JobLine line = read.line();
        String batchFile = Syntax.single(line.lines(), "batch")
                .orElseThrow(() -> new Refusal("--results is given without --batch", "Add --batch FILE, or drop it."));
        String name = Syntax.single(line.lines(), "dvm")
                .orElseThrow(() -> new Refusal(
                        "--batch is given without --dvm",
                        "Start a DVM with 'muster dvm start --name NAME', and add --dvm NAME."));
        if (!line.commands().equals(List.of(List.of()))) {
            throw new Refusal("--batch is given beside a program", "Name each job's program on its line of the file.");
        }
        // What is wrong here would otherwise fail every job.
        JobOptions.request(BatchLine.checkShared(line), new Environment(), List.of(), Caller.SELF);
        JobOptions.checkpointPeriod(line.lines());
        List<List<Bytes>> shared = new ArrayList<>(read.typedOptions());
        shared.removeIf(option -> OWN.contains(nameOf(option)));
        // A dialect may translate its option of that name only in the DVM.
        for (List<Bytes> option : shared) {
            if (nameOf(option).equals("output-filename")) {
                BatchLine.requireOnePerJob("output-filename", option.getLast().toLatin1());
            }
        }

        BatchFile file = BatchFile.open(batchFile, ShellWords::split);
        DvmConnection dvm = DvmConnection.open(new DvmFolder(), name);
        BatchResults results = Syntax.single(line.lines(), "results")
                .map(resultFile -> BatchResults.open(resultFile, batchFile))
                .orElse(null);

        return Batch.run(invocation, dvm, file, new BatchDefaults(shared, read::meaningOf)::applyTo, results);
    }

    private static String nameOf(List<Bytes> option) {
        return Syntax.nameOf(option.getFirst().toString());
    }
}
