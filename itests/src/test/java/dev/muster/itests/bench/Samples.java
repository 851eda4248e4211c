package dev.muster.itests.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The runs of one command. One that fails or hangs is counted, and left out of the figures. */
final class Samples {
    private static final int LIMIT_SECONDS = 60;

    private final List<String> command;
    private final List<Double> timesMs = new ArrayList<>();
    private long peakKb;
    private int failures;

    Samples(List<String> command) {
        this.command = Stream.concat(Stream.of("/usr/bin/time", "-f", "%M"), command.stream())
                .toList();
    }

    void take() throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            failures++;
            return;
        }
        timesMs.add((System.nanoTime() - startNs) / 1e6);
        peakKb = Math.max(
                peakKb,
                Long.parseLong(process.errorReader(UTF_8).lines().toList().getLast()));
    }

    double medianMs() {
        return timesMs.stream().sorted().skip(timesMs.size() / 2).findFirst().orElse(Double.NaN);
    }

    double peakMb() {
        return peakKb / 1024.0;
    }

    int failures() {
        return failures;
    }
}
