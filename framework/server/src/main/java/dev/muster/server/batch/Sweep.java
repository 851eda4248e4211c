package dev.muster.server.batch;

import com.google.gson.JsonObject;
import dev.muster.core.Refusal;
import dev.muster.core.text.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What all the jobs of a batch have in common. Each record has it, so that no other sweep's success is taken for this one's.
 *
 * <p>Its paths start at the folder of the results, so that the whole may be moved.
 *
 * @param input the file of lines, or "-" for a pipe
 * @param folder where the command was typed
 * @param arguments the words of the command that decide what a job computes
 */
record Sweep(String input, String folder, String arguments) {
    private static final String PIPE = "-";

    static Sweep of(String batchFile, String arguments, Path results) throws IOException {
        Path base = Files.isRegularFile(results) ? results.toRealPath().resolveSibling("") : Path.of("/");
        Path input = FileNames.path(batchFile);
        boolean named =
                !batchFile.equals(PIPE) && !batchFile.matches("/dev/(stdin|fd/.*)") && Files.isRegularFile(input);
        return new Sweep(named ? from(base, input) : PIPE, from(base, FileNames.path(".")), arguments);
    }

    private static String from(Path base, Path file) throws IOException {
        String path = base.relativize(file.toRealPath()).toString();
        return path.isEmpty() ? "." : path;
    }

    JsonObject toJson() {
        JsonObject json = new JsonObject();
        json.addProperty("input", input);
        json.addProperty("folder", folder);
        json.addProperty("arguments", arguments);
        return json;
    }

    /** Refuses a record that another sweep wrote. A pipe may stand for any file. */
    void requireSameAs(Sweep recorded, String results) {
        if (!input.equals(PIPE) && !recorded.input.equals(PIPE)) {
            requireSame(results, "file of jobs", recorded.input, input);
        }
        requireSame(results, "folder", recorded.folder, folder);
        requireSame(results, "arguments", recorded.arguments, arguments);
    }

    private static void requireSame(String results, String what, String then, String now) {
        if (!then.equals(now)) {
            throw new Refusal(
                    results + " holds the results of another sweep\n  its " + what + ": " + shown(then) + "\n  now: "
                            + shown(now),
                    "Resume it as it was started, or give this sweep a --results file of its own.");
        }
    }

    private static String shown(String text) {
        return text.isEmpty() ? "none" : text;
    }
}
