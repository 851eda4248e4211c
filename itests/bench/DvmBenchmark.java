import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a long batch in a DVM, checks each status, watches the daemons for growth, and times it beside Open MPI's mpirun.
 * Takes the number of rounds, and then any options for "muster dvm start". The daemons must show in this host's /proc.
 */
public final class DvmBenchmark {
    private static final String MUSTER =
            System.getenv().getOrDefault("BENCHMARK_MUSTER", "distribution/target/muster") + "/bin/muster";
    private static final String NAME = "benchmark-" + ProcessHandle.current().pid();
    private static final List<String> MPIRUN = List.of("mpirun.openmpi", "--allow-run-as-root", "--oversubscribe");
    private static final int JOBS = Integer.getInteger("jobs", 70_000);
    private static final int PARTS = 7;
    private static final double MEMORY_MARGIN = 1.1;
    private static final Pattern RESULT = Pattern.compile("\\{\"line\":(\\d+),\"status\":(\\d+),.*");

    private record Use(long residentKb, long threads, long descriptors) {}

    public static void main(String[] arguments) throws Exception {
        int rounds = arguments.length == 0 ? 21 : Integer.parseInt(arguments[0]);
        List<String> hosts = Stream.of(arguments).skip(1).toList();
        Path folder = Files.createTempDirectory("dvm-benchmark");
        timeMs(join(List.of(MUSTER, "dvm", "start", "--name", NAME), hosts.isEmpty() ? List.of("-H", "localhost:4") : hosts));
        try {
            double jobsPerSecond = soak(folder);
            double[] one = new double[rounds];
            double[] four = new double[rounds];
            double[] ours = new double[rounds];
            for (int round = 0; round < rounds; round++) {
                one[round] = mpirunMs("1");
                four[round] = mpirunMs("4");
                ours[round] = timeMs(run("-n", "4", "true"));
            }
            System.out.println("\n| in a DVM | Muster | Open MPI 4 | ratio | target | result | peer's lost runs |");
            System.out.println("| --- | --: | --: | --: | --: | --- | --: |");
            double loop = 1000 / median(one);
            print("| jobs a second: a batch, and a loop of `mpirun -n 1` | %.0f | %.1f | %.1f | at least 10 | %s | %d |",
                    jobsPerSecond, loop, jobsPerSecond / loop, jobsPerSecond >= 10 * loop ? "met" : "missed", lost(one));
            print("| `-n 4 true`, median ms | %.0f | %.0f | %.2f | at most 1.25 | %s | %d |",
                    median(ours), median(four), median(ours) / median(four),
                    median(ours) <= 1.25 * median(four) ? "met" : "missed", lost(four));
        } finally {
            timeMs(List.of(MUSTER, "dvm", "stop", "--name", NAME));
            try (Stream<Path> files = Files.walk(folder)) {
                files.toList().reversed().forEach(file -> file.toFile().delete());
            }
        }
    }

    /** Returns the jobs a second. The batch comes in parts, so that the daemons are idle when they are looked at. */
    private static double soak(Path folder) throws Exception {
        List<String> daemons;
        Process asked = new ProcessBuilder(run("-N", "1", "sh", "-c", "echo $PPID")).start();
        try (BufferedReader out = asked.inputReader()) {
            daemons = out.lines().sorted().toList();
        }
        if (asked.waitFor() != 0) {
            throw new IOException("the DVM does not run a job");
        }
        int lines = JOBS / PARTS;
        Path jobs = Files.write(folder.resolve("jobs"), IntStream.rangeClosed(1, lines).mapToObj(DvmBenchmark::job).toList());
        Path results = folder.resolve("results");
        System.out.println("| after jobs | jobs a second | daemon | resident MB | threads | descriptors |");
        System.out.println("| --: | --: | --: | --: | --: | --: |");
        List<Use> warm = new ArrayList<>();
        boolean flat = true;
        double totalMs = 0;
        for (int part = 1; part <= PARTS; part++) {
            double ms = timeMs(run("--batch", jobs.toString(), "--results", results.toString()), statusOf(100));
            totalMs += ms;
            check(results, lines);
            for (int daemon = 0; daemon < daemons.size(); daemon++) {
                Use use = useOf(daemons.get(daemon));
                print("| %d | %.0f | %d | %.1f | %d | %d |", part * lines, lines * 1000 / ms, daemon,
                        use.residentKb / 1024.0, use.threads, use.descriptors);
                if (part == 1) {
                    warm.add(use);
                }
                Use first = warm.get(daemon);
                flat &= use.residentKb <= first.residentKb * MEMORY_MARGIN
                        && use.threads <= first.threads
                        && use.descriptors <= first.descriptors;
            }
        }
        System.out.println("\nEvery status was right. After the first part the daemons " + (flat ? "stayed flat." : "GREW."));
        return PARTS * lines * 1000 / totalMs;
    }

    private static String job(int line) {
        return switch (statusOf(line)) {
            case 125 -> "-n 1 --no-such-option true";
            case 127 -> "-n 1 no-such-program";
            default -> "-n 1 true";
        };
    }

    private static int statusOf(int line) {
        return line % 200 == 0 ? 127 : line % 100 == 0 ? 125 : 0;
    }

    private static void check(Path results, int lines) throws IOException {
        BitSet seen = new BitSet();
        for (String result : Files.readAllLines(results)) {
            Matcher fields = RESULT.matcher(result);
            int line = fields.matches() ? Integer.parseInt(fields.group(1)) : 0;
            if (line == 0 || seen.get(line) || Integer.parseInt(fields.group(2)) != statusOf(line)) {
                throw new IOException("a result is wrong: " + result);
            }
            seen.set(line);
        }
        if (seen.cardinality() != lines) {
            throw new IOException("only " + seen.cardinality() + " of " + lines + " jobs have a result");
        }
    }

    private static Use useOf(String pid) throws Exception {
        // The daemons forget the last jobs just after the client has left.
        TimeUnit.MILLISECONDS.sleep(300);
        String status = Files.readString(Path.of("/proc", pid, "status"));
        try (Stream<Path> descriptors = Files.list(Path.of("/proc", pid, "fd"))) {
            return new Use(field(status, "VmRSS"), field(status, "Threads"), descriptors.count());
        }
    }

    private static long field(String status, String name) {
        return Long.parseLong(status.replaceFirst("(?s).*\n" + name + ":\\s*(\\d+).*", "$1"));
    }

    private static List<String> run(String... arguments) {
        return join(List.of(MUSTER, "run", "--dvm", NAME), List.of(arguments));
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static double timeMs(List<String> command) throws Exception {
        return timeMs(command, 0);
    }

    private static double timeMs(List<String> command, int expectedStatus) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(expectedStatus == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.DISCARD);
        long startNs = System.nanoTime();
        Process process = builder.start();
        if (!process.waitFor(10, TimeUnit.MINUTES) || process.exitValue() != expectedStatus) {
            process.destroy();
            throw new IOException(String.join(" ", command) + " did not end with status " + expectedStatus);
        }
        return (System.nanoTime() - startNs) / 1e6;
    }

    /** Not a number if mpirun hangs or fails. */
    private static double mpirunMs(String ranks) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(join(MPIRUN, List.of("-n", ranks, "true")))
                .redirectInput(Path.of("/dev/null").toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        long startNs = System.nanoTime();
        Process mpirun = builder.start();
        if (mpirun.waitFor(10, TimeUnit.SECONDS) && mpirun.exitValue() == 0) {
            return (System.nanoTime() - startNs) / 1e6;
        }
        mpirun.destroyForcibly();
        return Double.NaN;
    }

    private static long lost(double[] values) {
        return Arrays.stream(values).filter(Double::isNaN).count();
    }

    private static double median(double[] values) {
        double[] good = Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
        return good.length == 0 ? Double.NaN : good[good.length / 2];
    }

    private static void print(String format, Object... values) {
        System.out.printf(Locale.ROOT, format + "%n", values);
    }
}
