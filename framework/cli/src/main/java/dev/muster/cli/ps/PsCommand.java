package dev.muster.cli.ps;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.ClockText;
import dev.muster.cli.text.Printer;
import dev.muster.cli.text.Table;
import dev.muster.core.Bytes;
import dev.muster.dvm.ControlMessages.AskStatus;
import dev.muster.dvm.ControlMessages.StatusPart;
import dev.muster.server.control.RunningJob;
import dev.muster.server.control.StatusJson;
import dev.muster.server.node.Invocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** {@code muster ps}: the user's jobs whose heads are on this machine. */
public final class PsCommand {
    private static final String USAGE = """
            Usage: muster ps [--json] [JOB...]
            Shows your jobs that were started on this machine: each rank's state, CPU time and memory, and what it waits for.
            """;

    private static final int SILENCE_MS = 5000;
    private static final int RANKS_IN_OVERVIEW = 64;
    private static final int GPU_COLUMN = 2;

    private PsCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        Syntax.Arguments typed = Syntax.read(invocation, "ps", USAGE, List.of(Syntax.JSON), arguments);
        List<String> named = typed.words();
        JsonArray jobs = ask(
                named.isEmpty()
                        ? RunningJob.all()
                        : named.stream().map(RunningJob::named).toList());
        if (Syntax.has(typed.lines(), "json")) {
            JsonObject all = new JsonObject();
            all.add("jobs", jobs);
            return Printer.print(all + "\n");
        }
        return Printer.print(jobs.asList().stream()
                .map(job -> text(job.getAsJsonObject(), named.isEmpty() ? RANKS_IN_OVERVIEW : Integer.MAX_VALUE))
                .collect(Collectors.joining("\n")));
    }

    private static JsonArray ask(List<RunningJob> heads) {
        Map<RunningJob, OptionalInt> connections = new LinkedHashMap<>();
        for (RunningJob head : heads) {
            connections.put(head, head.ask(new AskStatus()));
        }
        JsonArray jobs = new JsonArray();
        connections.forEach((head, connection) -> connection.ifPresent(socket -> {
            boolean stopped = head.isStopped();
            Optional<Bytes> answer =
                    RunningJob.answers(socket, stopped ? 0 : SILENCE_MS).map(PsCommand::joined);
            // The head of another version hangs up, though its job runs on.
            if (answer.isEmpty() || (answer.get().isEmpty() && RunningJob.all().contains(head))) {
                jobs.add(StatusJson.outline(head.job(), head.pid(), stopped ? "stopped" : "silent"));
            } else if (answer.get().endsWith('}')) {
                jobs.add(JsonParser.parseString(answer.get().toString()));
            }
        }));
        return jobs;
    }

    private static Bytes joined(List<Record> answers) {
        return Bytes.join(answers.stream()
                .map(answer -> answer instanceof StatusPart part ? part.json() : Bytes.EMPTY)
                .toList());
    }

    private static String text(JsonObject job, int maxRanks) {
        StringBuilder text = new StringBuilder(
                "job " + field(job, "job") + " (pid " + field(job, "pid") + "): " + field(job, "state"));
        if (!job.get("command").isJsonNull()) {
            text.append(", ")
                    .append(ClockText.of(job.get("seconds").getAsLong()))
                    .append(", ")
                    .append(field(job, "command"));
        }
        text.append(job.get("waitsFor").isJsonNull() ? "\n" : "\nwaits for " + field(job, "waitsFor") + "\n");
        List<JsonElement> ranks = job.getAsJsonArray("ranks").asList();
        if (ranks.isEmpty()) {
            return text.toString();
        }
        // The head of an earlier release has no such field.
        boolean hasGpus = job.has("gpusPerRank") && !job.get("gpusPerRank").isJsonNull();
        Table table = new Table(
                cells(hasGpus, "RANK", "HOST", "GPUS", "PID", "STATE", "CPU", "MEMORY", "RECENT", "WAITS FOR"));
        ranks.stream()
                .limit(maxRanks)
                .map(JsonElement::getAsJsonObject)
                .forEach(rank -> table.add(cells(
                        hasGpus,
                        field(rank, "rank"),
                        field(rank, "host"),
                        hasGpus ? gpus(rank, field(job, "gpusPerRank")) : "",
                        field(rank, "pid"),
                        field(rank, "state"),
                        ClockText.of(rank.get("cpuSeconds").getAsLong()),
                        Math.ceilDiv(rank.get("memoryBytes").getAsLong(), 1 << 20) + " MB",
                        field(rank, "recent"),
                        field(rank, "waitsFor"))));
        text.append(table);
        if (ranks.size() > maxRanks) {
            text.append("and %d more: muster ps %s\n".formatted(ranks.size() - maxRanks, field(job, "job")));
        }
        return text.toString();
    }

    private static String[] cells(boolean hasGpus, String... all) {
        List<String> cells = new ArrayList<>(List.of(all));
        if (!hasGpus) {
            cells.remove(GPU_COLUMN);
        }
        return cells.toArray(String[]::new);
    }

    /** Returns such as "0,1" or "1/2 of 3". */
    private static String gpus(JsonObject rank, String perRank) {
        String count = perRank.split(":", 2)[0];
        return (count.contains("/") ? count + " of " : "")
                + rank.getAsJsonArray("gpus").asList().stream()
                        .map(JsonElement::getAsString)
                        .collect(Collectors.joining(","));
    }

    private static String field(JsonObject object, String name) {
        return object.get(name).isJsonNull()
                ? "-"
                : object.get(name).getAsString().replaceAll("\\p{Cntrl}", " ");
    }
}
