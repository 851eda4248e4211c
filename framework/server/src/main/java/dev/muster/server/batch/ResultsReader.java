package dev.muster.server.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.muster.core.Refusal;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Reads the results of earlier runs for {@code --resume}. Only a whole record of this sweep counts. */
final class ResultsReader {
    private static final String RECORD_START = "{\"line\":";
    private static final int MAX_RECORD_BYTES = 64 << 20;

    private final String file;
    private final Sweep sweep;
    private final SweepHistory history;
    private final Consumer<String> warnings;
    private long line;

    ResultsReader(String file, Sweep sweep, SweepHistory history, Consumer<String> warnings) {
        this.file = file;
        this.sweep = sweep;
        this.history = history;
        this.warnings = warnings;
    }

    /** Returns how many bytes are to be kept: all but a last record that was cut short. It refuses what it cannot trust. */
    long read(InputStream records) throws IOException {
        InputStream in = new BufferedInputStream(records);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        long length = 0;
        for (int next = in.read(); next >= 0; next = in.read()) {
            length++;
            if (next == '\n') {
                if (!take(text)) {
                    warnings.accept(file + ", line " + line + ": this record was cut short, and does not count");
                }
                text.reset();
            } else if (text.size() < MAX_RECORD_BYTES) {
                text.write(next);
            } else {
                line++;
                throw notARecord();
            }
        }
        return take(text) ? length : length - text.size();
    }

    /** Returns false for a record that was cut short. */
    private boolean take(ByteArrayOutputStream bytes) {
        line++;
        String text = bytes.toString(UTF_8).replace("\uFEFF", "").strip();
        if (text.isEmpty()) {
            return true;
        }
        // After a crash of the machine, what was not yet on disk may read as zeros.
        String written = text.replace("\0", "");
        try {
            if (written.length() == text.length() && JsonParser.parseString(text) instanceof JsonObject record) {
                add(record);
                return true;
            }
        } catch (JsonParseException e) {
            // It is told from other text below.
        }
        if (written.startsWith(RECORD_START) || RECORD_START.startsWith(written)) {
            return false;
        }
        throw notARecord();
    }

    private void add(JsonObject record) {
        try {
            int status = field(record, "status").getAsBigDecimal().intValueExact();
            if (record.has("line") && !record.has("id") && !record.has("sweep")) {
                throw new Refusal(
                        file + ", line " + line + ": this record names its job only by a line, as Muster 0.1 did",
                        "Lines may have moved since, so it cannot be resumed. Remove from the batch the lines that have"
                                + " succeeded, and give --results another file.");
            }
            JsonObject of = field(record, "sweep").getAsJsonObject();
            sweep.requireSameAs(new Sweep(text(of, "input"), text(of, "folder"), text(of, "arguments")), file);
            history.add(text(record, "id"), field(record, "job").getAsLong(), status);
        } catch (IllegalStateException
                | UnsupportedOperationException
                | NumberFormatException
                | ArithmeticException e) {
            throw notARecord();
        }
    }

    private String text(JsonObject record, String name) {
        return field(record, name).getAsString();
    }

    private JsonElement field(JsonObject record, String name) {
        JsonElement value = record.get(name);
        if (value == null) {
            throw notARecord();
        }
        return value;
    }

    private Refusal notARecord() {
        return new Refusal(
                file + ", line " + line + ": this is not the record of a job",
                "Check that --results names the file you meant. If so, remove that line.");
    }
}
