package dev.muster.itests.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.itests.bench.soak.SoakJob.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Launches many jobs through the real command, checks each, and looks at the idle DVM after every tenth of them. */
public final class Soak {
    public static final int LAUNCHES = 100_000;
    public static final int AT_ONCE = 8;
    public static final Duration DEADLINE = Duration.ofSeconds(20);

    private static final int PARTS = 10;
    private static final int FAULTS_TO_STOP = 20;
    /** A DVM forgets a job just after its client has left. */
    private static final Duration SETTLING = Duration.ofMillis(300);

    private record Fault(Kind kind, boolean hung, String text) {}

    private final List<String> mpirun;
    private final Map<String, String> variables;
    private final Duration deadline;
    private final Supplier<Holdings> holdings;
    private final Map<Kind, Integer> launched = new ConcurrentHashMap<>();
    private final LongAccumulator slowestNs = new LongAccumulator(Math::max, 0);
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();

    public Soak(List<String> mpirun, Map<String, String> variables, Duration deadline, Supplier<Holdings> holdings) {
        this.mpirun = mpirun;
        this.variables = variables;
        this.deadline = deadline;
        this.holdings = holdings;
    }

    /** Prints its tables, and returns a line for each launch that hung or was wrong. */
    public List<String> run(int launches, Consumer<String> out) throws IOException, InterruptedException {
        out.accept("""
                | after launches | a second | slowest ms | processes | resident MB | threads | descriptors | files | their bytes |
                | --: | --: | --: | --: | --: | --: | --: | --: | --: |""");
        List<Holdings> seen = new ArrayList<>();
        int parts = Math.min(PARTS, launches);
        for (int part = 1; part <= parts && faults.size() < FAULTS_TO_STOP; part++) {
            int before = total();
            long startNs = System.nanoTime();
            launchAll(before, (int) ((long) launches * part / parts));
            double rate = (total() - before) * 1e9 / (System.nanoTime() - startNs);
            Thread.sleep(SETTLING);
            Holdings now = holdings.get();
            seen.add(now);
            out.accept(String.format(
                    Locale.ROOT,
                    "| %,d | %,.0f | %,d | %d | %.1f | %d | %d | %d | %,d |",
                    total(),
                    rate,
                    slowestNs.getThenReset() / 1_000_000,
                    now.processes(),
                    now.residentKb() / 1024.0,
                    now.threads(),
                    now.descriptors(),
                    now.files(),
                    now.fileBytes()));
        }
        reportKinds(out);
        List<String> grown = seen.getLast().grownSince(seen.getFirst());
        out.accept(String.format(
                Locale.ROOT,
                "\nOf %,d launches, %d at a time, %d hung or were wrong%s. From the first row to the last, %s.",
                total(),
                AT_ONCE,
                faults.size(),
                total() < launches ? ", so the rest were left out" : "",
                grown.isEmpty() ? "nothing grew" : "these GREW: " + String.join(", ", grown)));
        return faults.stream().map(Fault::text).toList();
    }

    private void reportKinds(Consumer<String> out) {
        out.accept("\n| job | launches | hung | wrong |\n| --- | --: | --: | --: |");
        for (Kind kind : Kind.values()) {
            List<Fault> own =
                    faults.stream().filter(fault -> fault.kind == kind).toList();
            long hung = own.stream().filter(Fault::hung).count();
            out.accept(String.format(
                    Locale.ROOT,
                    "| %s | %,d | %d | %d |",
                    kind.title,
                    launched.getOrDefault(kind, 0),
                    hung,
                    own.size() - hung));
        }
    }

    private int total() {
        return launched.values().stream().mapToInt(Integer::intValue).sum();
    }

    private void launchAll(int first, int end) throws IOException, InterruptedException {
        AtomicInteger next = new AtomicInteger(first);
        Callable<Boolean> worker = () -> {
            for (int number = next.getAndIncrement();
                    number < end && faults.size() < FAULTS_TO_STOP;
                    number = next.getAndIncrement()) {
                launch(number);
            }
            return true;
        };
        try (ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE)) {
            for (Future<Boolean> done : workers.invokeAll(Collections.nCopies(AT_ONCE, worker))) {
                done.get();
            }
        } catch (ExecutionException e) {
            throw new IOException("the soak itself failed: " + e.getCause(), e);
        }
    }

    /** Returns what was amiss, if anything. */
    Optional<String> launch(int number) throws IOException, InterruptedException {
        SoakJob job = SoakJob.numbered(number, mpirun);
        ProcessBuilder builder = new ProcessBuilder(job.arguments());
        builder.environment().putAll(variables);
        long startNs = System.nanoTime();
        Process client = builder.start();
        launched.merge(job.kind(), 1, Integer::sum);
        try {
            Optional<Fault> fault = watch(number, job, client, startNs + deadline.toNanos());
            fault.ifPresent(faults::add);
            return fault.map(Fault::text);
        } finally {
            slowestNs.accumulate(System.nanoTime() - startNs);
            if (client.isAlive()) {
                client.descendants().forEach(ProcessHandle::destroyForcibly);
            }
            client.destroyForcibly(); // which also closes its pipes
        }
    }

    private Optional<Fault> watch(int number, SoakJob job, Process client, long endNs)
            throws IOException, InterruptedException {
        String who = "launch " + number + " (" + job.kind().title + ") ";
        try (OutputStream in = client.getOutputStream()) {
            in.write(job.input().getBytes(UTF_8));
        } catch (IOException endedUnread) {
            // Its status and output say what went wrong.
        }
        Optional<ProcessHandle> rank = Optional.empty();
        if (job.kind() == Kind.KILLED_RUNNING) {
            while (client.getInputStream().available() == 0 && client.isAlive() && System.nanoTime() - endNs < 0) {
                Thread.sleep(1);
            }
            String pid = arrived(client.getInputStream()).strip();
            if (pid.matches("\\d{1,9}")) {
                rank = ProcessHandle.of(Long.parseLong(pid));
                client.toHandle().destroyForcibly();
            }
        } else if (job.kind() == Kind.KILLED_EARLY) {
            // If its job stays, that shows among the DVM's processes.
            Thread.sleep(number / 100 % 10);
            client.toHandle().destroyForcibly();
        }
        if (!client.waitFor(endNs - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            return Optional.of(new Fault(job.kind(), true, who + "had no end in " + deadline.toSeconds() + " s"));
        }
        String out = arrived(client.getInputStream());
        String err = arrived(client.getErrorStream());
        if (!job.isRight(client.exitValue(), out, err)) {
            String text =
                    who + "ended with status " + client.exitValue() + ", output '" + out + "' and errors '" + err + "'";
            return Optional.of(new Fault(job.kind(), false, text.replace("\n", "\\n")));
        }
        while (rank.filter(ProcessHandle::isAlive).isPresent()) {
            if (System.nanoTime() - endNs > 0) {
                return Optional.of(new Fault(job.kind(), true, who + "left its rank running"));
            }
            Thread.sleep(1);
        }
        return Optional.empty();
    }

    /** Never waits, since a DVM that kept the pipe would hold a reader for ever. */
    private static String arrived(InputStream stream) throws IOException {
        return new String(stream.readNBytes(stream.available()), UTF_8);
    }
}
