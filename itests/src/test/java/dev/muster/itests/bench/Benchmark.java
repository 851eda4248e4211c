package dev.muster.itests.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Does the works that were asked for. itests/benchmark starts it on the head of a test cluster. */
public final class Benchmark {
    private static final Duration PROGRAM_LIMIT = Duration.ofMinutes(10);
    private static final String SOURCES = System.getProperty("sources");
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";

    private final Setup setup;
    private final Optional<Setup> other;
    private final OptionalInt rounds;
    private final Hosts hosts;
    private final Leftovers leftovers;
    private final Table table = new Table(System.out::println);
    // They wait until the end, so that they do not break a table.
    private final List<String> complaints = new ArrayList<>();
    private boolean failed;

    private Benchmark(Setup setup, Options options, Hosts hosts) {
        this.setup = setup;
        this.other = options.against().map(home -> new Setup(home, setup.peers(), setup.scratch()));
        this.rounds = options.rounds();
        this.hosts = hosts;
        this.leftovers = new Leftovers(hosts::processes);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options = Options.parse(arguments);
        Setup setup = new Setup(folder("BENCHMARK_MUSTER"), folder("PEERS"), folder("TMPDIR"));
        Benchmark benchmark = new Benchmark(setup, options, new Hosts(System.getenv("TESTCLUSTER")));
        System.exit(benchmark.run(options.works()) ? 0 : 1);
    }

    private static Path folder(String variable) {
        return Path.of(System.getenv(variable));
    }

    private boolean run(Set<Work> works) throws IOException, InterruptedException {
        Machine.describe(setup, works.stream().anyMatch(work -> work.hasPeers), table);
        if (works.contains(Work.SWEEP)) {
            Machine.describeParallel(table);
        }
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
        List<Contest> contests = contests(work, setup);
        if (other.isPresent()) {
            List<Contest> theirs = contests(work, other.get());
            List<Contest> pairs = new ArrayList<>();
            for (int i = 0; i < contests.size(); i++) {
                pairs.addAll(contests.get(i).against(theirs.get(i), Launcher.MUSTER.program(setup)));
            }
            contests = pairs;
        }
        for (Contest contest : contests) {
            hold(contest, work == Work.SIM ? OptionalInt.empty() : rounds);
        }
        if (contests.isEmpty()) {
            report(work, setup);
            if (other.isPresent()) {
                table.end();
                System.out.println("The same with " + other.get().home() + ":");
                report(work, other.get());
            }
        }
    }

    /** Returns none for a work that prints a table of its own. */
    private static List<Contest> contests(Work work, Setup setup) throws IOException, InterruptedException {
        Launches launches = new Launches(setup);
        Streams streams = new Streams(setup);
        Growth growth = new Growth(setup);
        return switch (work) {
            case TRUE -> List.of(launches.few());
            case MANY -> List.of(launches.many());
            case MPI -> launches.mpi();
            case SSH -> List.of(launches.ssh());
            case OUTPUT -> List.of(streams.output(false, 0, new Target.Ratio(1.0, Launcher.HYDRA.title)));
            case TAGGED -> List.of(streams.output(true, 0, new Target.Ratio(0.2, Launcher.OPEN_MPI_4.title)));
            case REMOTE_OUTPUT -> List.of(streams.output(false, 1, new Target.Fastest()));
            case REMOTE_TAGGED -> List.of(streams.output(true, 1, new Target.Fastest()));
            case STDIN -> List.of(streams.input());
            case SCALE -> growth.scale();
            case MAP -> List.of(growth.map());
            case SIM -> List.of(growth.sim());
            case SWEEP -> List.of(new Sweeps(setup).shortJobs());
            case STACKS -> List.of(new HungJobs(setup).stacks());
            case TORCH -> new Training(setup, Path.of(SOURCES).resolveSibling("programs/ddp.py")).contests();
            case PRELOAD, LATENCY, MEMORY, STORE, RECOVERY, DVM, RING -> List.of();
        };
    }

    private void report(Work work, Setup setup) throws IOException, InterruptedException {
        switch (work) {
            case LATENCY ->
                failed |= !new Latency(setup, new Stopwatch(setup.scratch(), leftovers)::time, table, complaints::add)
                        .report(rounds);
            case MEMORY -> new Memory(setup, hosts, leftovers, table).report();
            case PRELOAD -> {
                try (Preloads preloads = new Preloads(setup)) {
                    preloads.reportFirst(table);
                    hold(preloads.second(), rounds);
                }
            }
            case STORE -> program(setup, 3, SOURCES + "/store");
            case RECOVERY -> program(setup, 5, JAVA, SOURCES + "/RecoveryBenchmark.java");
            case DVM -> program(setup, 21, JAVA, SOURCES + "/DvmBenchmark.java");
            case RING ->
                program(
                        setup,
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
            default -> throw new IllegalArgumentException(work.word());
        }
    }

    private void hold(Contest contest, OptionalInt rounds) throws IOException, InterruptedException {
        contest.hold(rounds, new Stopwatch(setup.scratch(), leftovers)::time, complaints::add);
        table.add(contest);
        failed |= contest.contenders().stream()
                .anyMatch(
                        each -> each.failures() > 0 && each.timed.command().startsWith(Launcher.MUSTER.program(setup)));
    }

    /** Runs a program of itests/bench, which takes the number of rounds and prints its own table. */
    private void program(Setup setup, int defaultRounds, String... command) throws IOException, InterruptedException {
        table.end();
        List<String> words = new ArrayList<>(List.of(command));
        words.add(Integer.toString(rounds.orElse(defaultRounds)));
        ProcessBuilder program = new ProcessBuilder(words).inheritIO().redirectInput(new File("/dev/null"));
        program.environment().put("BENCHMARK_MUSTER", setup.home().toString());
        Process process = program.start();
        Duration limit = PROGRAM_LIMIT.multipliedBy(Math.ceilDiv(rounds.orElse(1), 31));
        boolean ended = process.waitFor(limit.toSeconds(), TimeUnit.SECONDS);
        leftovers.endWith(process);
        if (!ended || process.exitValue() != 0) {
            throw new IOException(
                    ended ? "ended with status " + process.exitValue() : "no end in " + limit.toMinutes() + " minutes");
        }
    }
}
