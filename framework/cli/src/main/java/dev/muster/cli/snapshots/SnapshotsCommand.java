package dev.muster.cli.snapshots;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.cli.options.JobOptions;
import dev.muster.cli.options.ParameterOptions;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.cli.text.Table;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.runtime.snapshots.SavedJob;
import dev.muster.server.job.Caller;
import dev.muster.server.job.SnapshotLocation;
import dev.muster.server.job.SnapshotPath;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import dev.muster.sstore.SavedFile;
import dev.muster.sstore.Snapshot;
import dev.muster.sstore.SnapshotCheck;
import dev.muster.sstore.SnapshotId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.commons.cli.Option;

/** {@code muster snapshots}: lists the snapshots in a folder or at a URL, and checks every byte of them. */
public final class SnapshotsCommand {
    private static final String USAGE = """
            Usage: muster snapshots [OPTION...] DIR

            Lists the snapshots in DIR, which is a folder or a URL, the oldest first, and checks their files.
            The exit status is 1 if one is damaged.
            """;
    private static final int DAMAGED = 1;

    private SnapshotsCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        List<Option> options = new ArrayList<>(List.of(Syntax.JSON));
        options.addAll(ParameterOptions.all());
        Syntax.Arguments typed = Syntax.read(invocation, "snapshots", USAGE, options, arguments);
        List<String> named = typed.words();
        if (named.size() != 1 || named.getFirst().isEmpty()) {
            throw new Refusal(
                    named.size() > 1
                            ? "several folders were given: " + String.join(", ", named)
                            : "no folder was given",
                    "Name the one that was given to --snapshot-dir: muster snapshots DIR.");
        }
        Supplier<Configuration> configuration = () -> ParameterOptions.load(invocation.prepared(), typed.lines());
        SnapshotLocation location = JobOptions.snapshotLocation(named.getFirst(), Caller.SELF, configuration);
        if (location instanceof SnapshotPath && Syntax.has(typed.lines(), "mca", "gmca", "tune")) {
            throw new Refusal(
                    "parameters have no effect on listing the folder " + location.name(),
                    "Take them out, or name a URL such as s3://bucket/job.");
        }
        Map<SnapshotId, SnapshotCheck> verdicts = location.checkAll(settings -> invocation.openNode(0, settings));
        int status =
                Printer.print(Syntax.has(typed.lines(), "json") ? json(verdicts) : text(verdicts, named.getFirst()));
        return status == 0
                        && verdicts.values().stream().anyMatch(v -> v.damage().isPresent())
                ? DAMAGED
                : status;
    }

    private static String text(Map<SnapshotId, SnapshotCheck> verdicts, String folder) {
        if (verdicts.isEmpty()) {
            return folder + " holds no snapshots\n";
        }
        Table table = new Table("SNAPSHOT", "EPOCH", "ENDED", "RANKS", "BYTES", "STORED", "STATE");
        verdicts.forEach((id, verdict) -> table.add(
                Long.toString(id.number()),
                Integer.toString(id.epoch()),
                cell(verdict, snapshot -> snapshot.ended().truncatedTo(ChronoUnit.SECONDS)),
                cell(verdict, SavedJob::ranksOf),
                cell(verdict, snapshot -> total(snapshot, SavedFile::size)),
                cell(verdict, snapshot -> total(snapshot, SavedFile::storedSize)),
                verdict.damage().map(damage -> "damaged: " + damage).orElse("good")));
        return table.toString();
    }

    private static String cell(SnapshotCheck verdict, Function<Snapshot, Object> field) {
        return verdict.snapshot().map(field).map(Object::toString).orElse("-");
    }

    private static String json(Map<SnapshotId, SnapshotCheck> verdicts) {
        JsonArray rows = new JsonArray();
        verdicts.forEach((id, verdict) -> {
            Optional<Snapshot> read = verdict.snapshot();
            JsonObject row = new JsonObject();
            row.addProperty("number", id.number());
            row.addProperty("epoch", id.epoch());
            row.addProperty("good", verdict.damage().isEmpty());
            row.addProperty("damage", verdict.damage().orElse(null));
            row.addProperty("started", read.map(s -> s.started().toString()).orElse(null));
            row.addProperty("ended", read.map(s -> s.ended().toString()).orElse(null));
            row.addProperty("ranks", read.map(SavedJob::ranksOf).orElse(null));
            row.addProperty("bytes", read.map(s -> total(s, SavedFile::size)).orElse(null));
            row.addProperty(
                    "storedBytes",
                    read.map(s -> total(s, SavedFile::storedSize)).orElse(null));
            rows.add(row);
        });
        JsonObject all = new JsonObject();
        all.add("snapshots", rows);
        return all + "\n";
    }

    private static long total(Snapshot snapshot, ToLongFunction<SavedFile> size) {
        return snapshot.ranks().stream()
                .flatMap(rank -> rank.files().stream())
                .mapToLong(size)
                .sum();
    }
}
