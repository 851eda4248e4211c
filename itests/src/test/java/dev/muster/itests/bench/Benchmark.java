package dev.muster.itests.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Does the works that were asked for. itests/benchmark starts it on the head of a test cluster. */
public final class Benchmark {
    private static final Duration PROGRAM_LIMIT = Duration.ofMinutes(10);
    private static final String SOURCES = System.getProperty("sources");
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";

    private final Setup setup;
    private final OptionalInt rounds;
    private final Hosts hosts;
    private final Leftovers leftovers;
    private final Table table = new Table(System.out::println);
    // They wait until the end, so that they do not break a table.
    private final List<String> complaints = new ArrayList<>();
    private boolean failed;

    private Benchmark(Setup setup, OptionalInt rounds, Hosts hosts) {
        this.setup = setup;
        this.rounds = rounds;
        this.hosts = hosts;
        this.leftovers = new Leftovers(hosts::processes);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options = Options.parse(arguments);
        Setup setup = new Setup(folder("BENCHMARK_MUSTER"), folder("PEERS"), folder("TMPDIR"));
        Benchmark benchmark = new Benchmark(setup, options.rounds(), new Hosts(System.getenv("TESTCLUSTER")));
        System.exit(benchmark.run(options.works()) ? 0 : 1);
    }

    private static Path folder(String variable) {
        return Path.of(System.getenv(variable));
    }

    private boolean run(Set<Work> works) throws IOException, InterruptedException {
        Machine.describe(setup, works.stream().anyMatch(work -> work.hasPeers), table);
        for (Work work : works) {
            try {
                run(work);
            } catch (IOException e) {
                complaints.add(work.word() + ": " + e.getMessage());
                failed = true;
            }
        }
        table.end();
        complaints.forEach(complaint -> System.out.println("- " + complaint));
        return !failed;
    }

    private void run(Work work) throws IOException, InterruptedException {
        Launches launches = new Launches(setup);
        Streams streams = new Streams(setup);
        Growth growth = new Growth(setup);
        switch (work) {
            case TRUE -> hold(launches.few());
            case MANY -> hold(launches.many());
            case MPI -> hold(launches.mpi());
            case SSH -> hold(launches.ssh());
            case OUTPUT -> hold(streams.output(false, 0, new Target.Ratio(1.0, Launcher.HYDRA.title)));
            case TAGGED -> hold(streams.output(true, 0, new Target.Ratio(0.2, Launcher.OPEN_MPI_4.title)));
            case REMOTE_OUTPUT -> hold(streams.output(false, 1, new Target.Fastest()));
            case REMOTE_TAGGED -> hold(streams.output(true, 1, new Target.Fastest()));
            case STDIN -> hold(streams.input());
            case SCALE -> hold(growth.scale());
            case MAP -> hold(growth.map());
            case SIM -> hold(growth.sim(), OptionalInt.empty());
            case MEMORY -> new Memory(setup, hosts, leftovers, table).report();
            case STORE -> program(3, SOURCES + "/store");
            case RECOVERY -> program(5, JAVA, SOURCES + "/RecoveryBenchmark.java");
            case DVM -> program(21, JAVA, SOURCES + "/DvmBenchmark.java");
            case RING ->
                program(
                        31,
                        setup.muster().toString(),
                        "run",
                        "-n",
                        "2",
                        "--mca",
                        "oob_tcp_if_include",
                        "127.0.0.1",
                        JAVA,
                        "-cp",
                        setup.home() + "/share/muster/muster-client.jar",
                        SOURCES + "/RingBenchmark.java");
        }
    }

    private void hold(List<Contest> contests) throws IOException, InterruptedException {
        for (Contest contest : contests) {
            hold(contest);
        }
    }

    private void hold(Contest contest) throws IOException, InterruptedException {
        hold(contest, rounds);
    }

    private void hold(Contest contest, OptionalInt rounds) throws IOException, InterruptedException {
        contest.hold(rounds, new Stopwatch(setup.scratch(), leftovers)::time, complaints::add);
        table.add(contest);
        failed |= contest.contenders().stream()
                .anyMatch(
                        each -> each.failures() > 0 && each.timed.command().startsWith(Launcher.MUSTER.program(setup)));
    }

    /** Runs a program of itests/bench, which takes the number of rounds and prints its own table. */
    private void program(int defaultRounds, String... command) throws IOException, InterruptedException {
        table.end();
        List<String> words = new ArrayList<>(List.of(command));
        words.add(Integer.toString(rounds.orElse(defaultRounds)));
        Process process = new ProcessBuilder(words)
                .inheritIO()
                .redirectInput(new File("/dev/null"))
                .start();
        Duration limit = PROGRAM_LIMIT.multipliedBy(Math.ceilDiv(rounds.orElse(1), 31));
        boolean ended = process.waitFor(limit.toSeconds(), TimeUnit.SECONDS);
        leftovers.endWith(process);
        if (!ended || process.exitValue() != 0) {
            throw new IOException(
                    ended ? "ended with status " + process.exitValue() : "no end in " + limit.toMinutes() + " minutes");
        }
    }
}
