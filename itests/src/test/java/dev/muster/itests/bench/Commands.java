package dev.muster.itests.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;

/** Runs the harness's own small commands. */
final class Commands {
    private Commands() {}

    static String output(String script) throws IOException, InterruptedException {
        return output(script, Duration.ofSeconds(30));
    }

    static String output(String script, Duration limit) throws IOException, InterruptedException {
        Process bash = new ProcessBuilder("timeout", Long.toString(limit.toSeconds()), "bash", "-c", script)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String out = new String(bash.getInputStream().readAllBytes(), UTF_8).strip();
        if (bash.waitFor() != 0) {
            throw new IOException(script + " ended with status " + bash.exitValue());
        }
        return out;
    }
}
