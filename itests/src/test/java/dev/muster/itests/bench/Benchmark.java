package dev.muster.itests.bench;

import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Times Muster beside other launchers, in turns so that all meet the same noise. Run it with itests/benchmark. */
public final class Benchmark {
    private record Contender(String name, List<String> command) {}

    private record Work(String name, List<Contender> contenders, int mostRounds) {
        Work(String name, List<Contender> contenders) {
            this(name, contenders, Integer.MAX_VALUE);
        }
    }

    private static final String MUSTER = System.getProperty("muster");
    private static final String OPEN_MPI_4 = "mpirun.openmpi --allow-run-as-root --oversubscribe";

    private static final List<Work> ALL = List.of(
            work("-n 4 /bin/true"),
            new Work("map --json on 10,000 nodes", List.of(map("100,000 ranks", 10), map("1,000,000 ranks", 100)), 7),
            new Work(
                    "sim --nodes 10000 --ppn 100 --default --nolocal",
                    List.of(contender("launch and fence", MUSTER + " sim --nodes 10000 --ppn 100 --default --nolocal")),
                    1));

    private Benchmark() {}

    /** Takes the number of rounds. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        int rounds = arguments.length == 0 ? 31 : Integer.parseInt(arguments[0]);
        System.out.println("| work | what | median ms | ratio to the first | peak MB | failed runs |");
        System.out.println("| --- | --- | --: | --: | --: | --: |");
        for (Work work : ALL) {
            List<Samples> samples = work.contenders.stream()
                    .map(contender -> new Samples(contender.command))
                    .toList();
            for (int round = 0; round < Math.min(rounds, work.mostRounds); round++) {
                for (Samples each : samples) {
                    each.take();
                }
            }
            for (int i = 0; i < samples.size(); i++) {
                Samples each = samples.get(i);
                System.out.printf(
                        Locale.ROOT,
                        "| `%s` | %s | %.0f | %.2f | %.0f | %d |%n",
                        work.name,
                        work.contenders.get(i).name,
                        each.medianMs(),
                        each.medianMs() / samples.getFirst().medianMs(),
                        each.peakMb(),
                        each.failures());
            }
        }
    }

    private static Work work(String arguments) {
        return new Work(
                arguments,
                List.of(
                        contender("Open MPI 4", OPEN_MPI_4 + " " + arguments),
                        contender("Hydra", "mpiexec.mpich " + arguments),
                        contender("Muster", MUSTER + " run " + arguments)));
    }

    private static Contender map(String name, int slots) {
        return contender(name, MUSTER + " map --json --map-by node -H n[1-10000]:" + slots + " true");
    }

    private static Contender contender(String name, String command) {
        return new Contender(name, List.of(command.split(" ", -1)));
    }
}
