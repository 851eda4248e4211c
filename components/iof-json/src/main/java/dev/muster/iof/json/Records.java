package dev.muster.iof.json;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.muster.core.Bytes;
import dev.muster.iof.JobEvent;
import dev.muster.iof.Output;
import dev.muster.iof.OutputRequest;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.Locale;
import java.util.TreeMap;

/** The JSON Lines that stand for output and events. */
final class Records {
    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Records() {}

    /** One record for each line, and one for an unfinished rest. */
    static Bytes of(Output output, OutputRequest job) {
        JsonObject record = start("output", output.time(), job);
        record.addProperty("rank", output.rank());
        record.addProperty("host", job.namespace().hostOf(output.rank()));
        record.addProperty("stream", output.channel() == Output.Channel.STDOUT ? "stdout" : "stderr");
        StringBuilder lines = new StringBuilder();
        Bytes rest = output.data().flat();
        while (!rest.isEmpty()) {
            int newline = rest.indexOf('\n', 0);
            Bytes line = newline < 0 ? rest : rest.slice(0, newline + 1);
            rest = rest.slice(line.length());
            String text = line.toString();
            boolean isText = Bytes.utf8(text).equals(line);
            String field = isText ? "text" : "base64";
            record.addProperty(field, isText ? text : Base64.getEncoder().encodeToString(line.toArray()));
            GSON.toJson(record, lines);
            lines.append('\n');
            record.remove(field);
        }
        return Bytes.utf8(lines.toString());
    }

    static Bytes of(JobEvent event, OutputRequest job) {
        JsonObject record = start(event.name(), event.time(), job);
        new TreeMap<>(event.fields()).forEach((name, value) -> record.add(name, GSON.toJsonTree(value)));
        return Bytes.utf8(GSON.toJson(record) + "\n");
    }

    private static JsonObject start(String type, Instant time, OutputRequest job) {
        JsonObject record = new JsonObject();
        record.addProperty("type", type);
        record.addProperty("time", TIME.format(time));
        job.layout().batchLine().ifPresent(line -> record.addProperty("line", line));
        if (job.number() != 1) {
            record.addProperty("spawned", job.number());
        }
        return record;
    }
}
