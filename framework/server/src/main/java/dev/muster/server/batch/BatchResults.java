package dev.muster.server.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import dev.muster.dvm.JobResult;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The file of {@code --results}: a line of JSON for each job, written as it ends. */
public final class BatchResults {
    private final String file;
    private final OutputStream out;

    private BatchResults(String file, OutputStream out) {
        this.file = file;
        this.out = out;
    }

    public static BatchResults open(String file, String batchFile) {
        if (file.equals("-")) {
            throw new Refusal("--results cannot be standard output, which is the jobs'", "Name a file.");
        }
        try {
            requireOther(file, batchFile.equals("-") ? "/proc/self/fd/0" : batchFile, "the batch file ");
            requireOther(file, "/proc/self/fd/1", "the jobs' output in ");
            requireOther(file, "/proc/self/fd/2", "the jobs' errors in ");
            return new BatchResults(file, FileNames.newOutputStream(file));
        } catch (IOException e) {
            throw unwritable(e.getMessage());
        }
    }

    private static void requireOther(String file, String inUse, String what) throws IOException {
        if (Files.isRegularFile(FileNames.path(file))
                && Files.isSameFile(FileNames.path(file), FileNames.path(inUse))) {
            throw new Refusal("--results would overwrite " + what + file, "Name another file.");
        }
    }

    private static Refusal unwritable(@Nullable String why) {
        return new Refusal("cannot write the results to " + why, "Check the path, and that there is room.");
    }

    void add(long line, JobResult result) {
        StringWriter text = new StringWriter();
        try {
            JsonWriter json = new JsonWriter(text).beginObject();
            json.name("line").value(line).name("status").value(result.status());
            json.name("hosts").beginArray();
            for (String host : result.hosts()) {
                json.value(host);
            }
            json.endArray();
            json.name("submitted").value(result.submitted().toString());
            json.name("started").value(result.started().map(Instant::toString).orElse(null));
            json.name("ended").value(result.ended().toString());
            json.name("seconds")
                    .value(result.started()
                            .map(start ->
                                    Duration.between(start, result.ended()).toMillis() / 1000.0)
                            .orElse(null));
            json.endObject();
            out.write((text + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw unwritable(file + " (" + e.getMessage() + ")");
        }
    }
}
