import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times the example solver from the kill of a rank until all four are past MPI_Init again, with their state restored. */
public final class RecoveryBenchmark {
    private static final String HOME =
            System.getenv().getOrDefault("BENCHMARK_MUSTER", "distribution/target/muster");
    private static final String MUSTER = HOME + "/bin/muster";
    private static final int TARGET_MS = 2000;

    public static void main(String[] arguments) throws Exception {
        int rounds = arguments.length == 0 ? 5 : Integer.parseInt(arguments[0]);
        Path folder = Files.createTempDirectory("recovery");
        System.out.println("| from a killed rank until the job runs again | median ms | slowest ms | target ms | result |");
        System.out.println("| --- | --: | --: | --: | --- |");
        try {
            for (String mpi : new String[] {"openmpi", "mpich"}) {
                run("mpicc." + mpi, "-O2", "-o", folder + "/jacobi", HOME + "/share/muster/examples/mpi/jacobi.c");
                double[] ms = new double[rounds];
                for (int round = 0; round < rounds; round++) {
                    ms[round] = recoveryMs(folder, folder.resolve(mpi + round));
                }
                Arrays.sort(ms);
                System.out.printf(Locale.ROOT, "| 4 ranks of %s | %.0f | %.0f | %d | %s |%n", mpi, ms[rounds / 2],
                        ms[rounds - 1], TARGET_MS, ms[rounds / 2] <= TARGET_MS ? "met" : "missed");
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                files.toList().reversed().forEach(file -> file.toFile().delete());
            }
        }
    }

    private static double recoveryMs(Path folder, Path snapshots) throws Exception {
        Path pace = Files.writeString(folder.resolve("pace"), "0");
        String solver = folder + "/jacobi";
        Process head = new ProcessBuilder(
                        MUSTER, "run", "-n", "4", "--max-restarts", "1", "--snapshot-dir", snapshots.toString(),
                        solver, "2", "10", pace.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(head::destroy);
        try (BufferedReader out = head.inputReader()) {
            expect(out, "starting after iteration 0");
            ProcessHandle rank = head.descendants()
                    .filter(process -> process.info().command().orElse("").equals(solver))
                    .findFirst()
                    .orElseThrow();
            String variables = Files.readString(Path.of("/proc/" + rank.pid() + "/environ"), ISO_8859_1);
            run(MUSTER, "checkpoint", variables.replaceFirst("(?s)(?:.*\0)?MUSTER_JOB=(\\w+).*", "$1"));
            long startNs = System.nanoTime();
            rank.destroyForcibly();
            expect(out, "starting after iteration 1");
            double ms = (System.nanoTime() - startNs) / 1e6;
            Files.writeString(pace, "2");
            if (head.waitFor() != 0) {
                throw new IOException("the recovered job ended with status " + head.exitValue());
            }
            return ms;
        } finally {
            head.destroy();
        }
    }

    private static void expect(BufferedReader out, String wanted) throws IOException {
        String line = out.readLine();
        if (!wanted.equals(line)) {
            throw new IOException("the solver said '" + line + "', and not '" + wanted + "'");
        }
    }

    private static void run(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO().redirectOutput(ProcessBuilder.Redirect.DISCARD);
        if (builder.start().waitFor() != 0) {
            throw new IOException(String.join(" ", command) + " failed");
        }
    }
}
