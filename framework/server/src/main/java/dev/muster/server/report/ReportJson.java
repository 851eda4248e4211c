package dev.muster.server.report;

import com.google.gson.stream.JsonWriter;
import dev.muster.runtime.history.JobHistory;
import dev.muster.runtime.history.LaunchHistory;
import dev.muster.runtime.history.RankAccount;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fields of a report, which docs/reference/watching.md describes. */
record ReportJson(String job, String command, int status, String message, JobHistory.Closed history) {
    private static final int MILLIS = 3;
    private static final int MICROS = 6;

    String text() {
        StringWriter text = new StringWriter();
        try (JsonWriter out = new JsonWriter(text)) {
            write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private void write(JsonWriter out) throws IOException {
        out.beginObject();
        out.name("job").value(job);
        out.name("command").value(command);
        out.name("submitted")
                .value(history.start().truncatedTo(ChronoUnit.MILLIS).toString());
        out.name("seconds").value(seconds(history.endMs(), MILLIS));
        out.name("status").value(status);
        out.name("message").value(orNull(message));
        out.name("epochs").beginArray();
        for (LaunchHistory launch : history.launches()) {
            writeEpoch(out, launch);
        }
        out.endArray().name("snapshots").beginArray();
        for (JobHistory.SnapshotTime snapshot : history.snapshots()) {
            out.beginObject().name("number").value(snapshot.number());
            out.name("time").value(seconds(snapshot.atMs(), MILLIS)).endObject();
        }
        out.endArray().name("ranks").beginArray();
        for (LaunchHistory launch : history.launches()) {
            for (int rank : launch.ranks().toArray()) {
                writeRank(out, launch, rank);
            }
        }
        out.endArray().endObject();
    }

    private static void writeEpoch(JsonWriter out, LaunchHistory launch) throws IOException {
        beginPartOf(out, launch);
        out.name("ranks").value(launch.ranks().toString());
        out.name("command").value(launch.command());
        out.name("start").value(seconds(launch.startMs(), MILLIS));
        out.name("cause").value(orNull(launch.cause()));
        out.name("snapshot")
                .value(launch.snapshot().isPresent() ? (Long) launch.snapshot().getAsLong() : null);
        out.endObject();
    }

    private static void beginPartOf(JsonWriter out, LaunchHistory launch) throws IOException {
        out.beginObject().name("jobNumber").value(launch.jobNumber());
        out.name("epoch").value(launch.epoch());
    }

    private static void writeRank(JsonWriter out, LaunchHistory launch, int rank) throws IOException {
        Optional<RankAccount> account = Optional.ofNullable(launch.accounts().get(rank));
        Optional<RankAccount> started = account.filter(known -> known.pid() != 0);
        Optional<RankAccount.End> end = account.flatMap(RankAccount::end);
        Optional<Long> lostMs = Optional.ofNullable(launch.lostMs().get(rank));
        Optional<RankAccount.CpuTime> cpu = end.flatMap(RankAccount.End::cpu);
        Optional<RankAccount.Peak> peak = end.flatMap(RankAccount.End::peak);
        beginPartOf(out, launch);
        out.name("rank").value(rank);
        out.name("host").value(launch.namespace().hostOf(rank));
        out.name("pid").value(started.map(RankAccount::pid).orElse(null));
        out.name("cpus")
                .value(account.map(known -> orNull(known.cpus().toString())).orElse(null));
        out.name("start")
                .value(started.map(known -> seconds(launch.startMs() + known.startMs(), MILLIS))
                        .orElse(null));
        out.name("end")
                .value(end.map(known -> launch.startMs() + known.atMs())
                        .or(() -> lostMs)
                        .map(atMs -> seconds(atMs, MILLIS))
                        .orElse(null));
        out.name("userSeconds")
                .value(cpu.map(time -> seconds(time.userUs(), MICROS)).orElse(null));
        out.name("systemSeconds")
                .value(cpu.map(time -> seconds(time.systemUs(), MICROS)).orElse(null));
        out.name("peakMemoryBytes").value(peak.map(known -> known.kb() * 1024).orElse(null));
        out.name("peakMemorySource")
                .value(peak.map(known -> known.source().name().toLowerCase(Locale.ROOT))
                        .orElse(null));
        out.name("state")
                .value(end.map(RankAccount.End::state)
                        .orElse(lostMs.isPresent() ? "lost" : account.isPresent() ? "running" : "unstarted"));
        out.name("status").value(end.map(RankAccount.End::status).orElse(null));
        out.name("how").value(end.map(RankAccount.End::how).orElse(null));
        out.endObject();
    }

    private static BigDecimal seconds(long units, int scale) {
        return BigDecimal.valueOf(units, scale);
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
