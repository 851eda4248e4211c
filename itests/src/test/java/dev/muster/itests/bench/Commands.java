package dev.muster.itests.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Runs the harness's own small commands. */
final class Commands {
    private Commands() {}

    static String output(String script) throws IOException, InterruptedException {
        Process bash = new ProcessBuilder("timeout", "30", "bash", "-c", script)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String out = new String(bash.getInputStream().readAllBytes(), UTF_8).strip();
        if (bash.waitFor() != 0) {
            throw new IOException(script + " ended with status " + bash.exitValue());
        }
        return out;
    }
}
