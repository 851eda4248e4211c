package dev.muster.itests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A process under test, whose streams are kept in files. It is ended, by its id, when the test is done with it. */
public final class Run implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(7);

    public record Result(int status, String out, String err) {
        public List<String> lines() {
            return out.lines().toList();
        }

        /** Returns standard output, having checked that the run succeeded and said nothing else. */
        public String success() {
            assertThat(this).isEqualTo(new Result(0, out, ""));
            return out;
        }

        public List<String> successLines() {
            return success().lines().toList();
        }

        /** Returns standard error, having checked the status, and that it is all in Muster's own words. */
        public String failure(int expectedStatus) {
            assertThat(status).as(toString()).isEqualTo(expectedStatus);
            assertThat(err.lines()).isNotEmpty().allMatch(line -> line.startsWith("muster: "));
            assertThat(err).doesNotContain("internal error", "Exception");
            return err;
        }
    }

    private final Path out;
    private final Path err;
    private final Process process;

    /** Its standard input is empty. */
    public Run(ProcessBuilder command) {
        try {
            out = Files.createTempFile("itest", ".out");
            err = Files.createTempFile("itest", ".err");
            process = command.redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Result toEnd(String... command) {
        try (Run run = new Run(new ProcessBuilder(command))) {
            return run.finish();
        }
    }

    /** Waits for something that must come about. The limit is for a broken product, and measures nothing. */
    public static void await(Supplier<String> what, BooleanSupplier condition) {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadlineNs) {
                throw new AssertionError("waited in vain for " + what.get());
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    public static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void signal(String name, long pid) {
        toEnd("bash", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid)).success();
    }

    public void signal(String name) {
        signal(name, pid());
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Waits until standard output has that many whole lines, and returns them. */
    public List<String> awaitLines(int count) {
        await(() -> count + " lines in " + this, () -> hasLines(count) || !isAlive());
        assertThat(hasLines(count)).as(toString()).isTrue();
        return out().lines().limit(count).toList();
    }

    public Result finish() {
        await(() -> "the end of " + this, () -> !isAlive());
        return new Result(process.exitValue(), out(), err());
    }

    private boolean hasLines(int count) {
        return out().chars().filter(character -> character == '\n').count() >= count;
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        out.toFile().delete();
        err.toFile().delete();
    }

    @Override
    public String toString() {
        return "a run with output <" + out() + "> and errors <" + err() + ">";
    }
}
