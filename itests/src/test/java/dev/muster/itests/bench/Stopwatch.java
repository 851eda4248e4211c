package dev.muster.itests.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a trial for a bounded time, checks it, and ends whatever it leaves behind. */
final class Stopwatch {
    // Bash reads the clock, so that the time which Java needs to start a process is left out.
    private static final String SCRIPT = """
            start=$EPOCHREALTIME
            /usr/bin/time -o "$1/use" -f '%M %U %S' COMMAND
            status=$? end=$EPOCHREALTIME
            echo "${start/[.,]/} ${end/[.,]/}" >"$1/times"
            exit $status
            """;

    private final Path folder;
    private final Leftovers leftovers;

    Stopwatch(Path folder, Leftovers leftovers) {
        this.folder = folder;
        this.leftovers = leftovers;
    }

    Outcome time(Trial trial, Duration limit) throws IOException, InterruptedException {
        String line = trial.command() + (trial.reader().isEmpty() ? "" : " | " + trial.reader());
        String script = trial.preparation() + "\n"
                + (trial.loop().isPresent() ? loop(line, trial.loop().getAsInt()) : SCRIPT.replace("COMMAND", line));
        Process bash = new ProcessBuilder("bash", "-o", "pipefail", "-c", script, "bash", folder.toString())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
        boolean ended = bash.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        leftovers.endWith(bash);
        if (!ended) {
            return new Outcome.Hung();
        }
        if (bash.exitValue() != 0) {
            return new Outcome.Wrong("status " + bash.exitValue() + ": " + beginning(read("err")));
        }
        if (!trial.check().test(read("out"))) {
            return new Outcome.Wrong("printed '" + beginning(read("out")) + "'");
        }
        double[] us = numbers("times");
        double wholeMs = (us[1] - us[0]) / 1000;
        if (trial.loop().isPresent()) {
            return new Outcome.Good(wholeMs / trial.loop().getAsInt(), wholeMs, Double.NaN, Double.NaN);
        }
        double[] use = numbers("use");
        double ms = trial.reportedMs().isPresent() ? trial.reportedMs().get().applyAsDouble(read("out")) : wholeMs;
        return new Outcome.Good(ms, wholeMs, (use[1] + use[2]) * 1000, use[0] / 1024);
    }

    /** Only the shell's own fork lies between the clock and the command, and nothing is subtracted for it. */
    private static String loop(String command, int times) {
        return """
                start=$EPOCHREALTIME
                for ((launch = 0; launch < %d; launch++)); do %s || exit; done
                end=$EPOCHREALTIME
                echo "${start/[.,]/} ${end/[.,]/}" >"$1/times"
                """.formatted(times, command);
    }

    private double[] numbers(String file) throws IOException {
        return Stream.of(read(file).split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private String read(String file) throws IOException {
        return Files.readString(folder.resolve(file), ISO_8859_1).strip();
    }

    private static String beginning(String text) {
        return text.substring(0, Math.min(text.length(), 300)).replace('\n', ' ');
    }
}
