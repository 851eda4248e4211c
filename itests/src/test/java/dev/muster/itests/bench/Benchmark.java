package dev.muster.itests.bench;

import dev.muster.itests.bench.soak.Holdings;
import dev.muster.itests.bench.soak.Soak;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    private final OptionalInt jobs;
    private final Set<Work> brief;
    private final Hosts hosts;
    private final Leftovers leftovers;
    private final Servers servers;
    private final Table table = new Table(System.out::println);
    // They wait until the end, so that they do not break a table.
    private final List<String> complaints = new ArrayList<>();
    private boolean failed;

    private Benchmark(Setup setup, Options options, Hosts hosts) {
        this.setup = setup;
        this.other = options.against().map(home -> new Setup(home, setup.peers(), setup.scratch()));
        this.rounds = options.rounds();
        this.jobs = options.jobs();
        this.brief = options.brief();
        this.hosts = hosts;
        this.leftovers = new Leftovers(hosts::processes);
        this.servers = new Servers(leftovers, complaints::add);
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
            } finally {
                servers.stop();
            }
        }
        table.end();
        complaints.forEach(complaint -> System.out.println("- " + complaint));
        return !failed;
    }

    private void run(Work work) throws IOException, InterruptedException {
        if (work.isWarm() && !Dvm.servesUnchangedCommands(setup)) {
            throw new IOException(setup.home() + " has no 'dvm exec' that works");
        }
        if (work.isWarm() && other.isPresent() && !Dvm.servesUnchangedCommands(other.get())) {
            complaints.add(work.word() + ": skipped, since " + other.get().home() + " has no 'dvm exec' that works");
            return;
        }
        List<Contest> contests = contests(work, setup);
        if (other.isPresent()) {
            List<Contest> theirs = contests(work, other.get());
            List<Contest> pairs = new ArrayList<>();
            for (int i = 0; i < contests.size(); i++) {
                pairs.addAll(contests.get(i).against(theirs.get(i), setup));
            }
            contests = pairs;
        } else if (brief.contains(work) && (work == Work.CTEST || !work.isWarm())) {
            contests = contests.stream().map(Contest::withoutBystanders).toList();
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
    private List<Contest> contests(Work work, Setup setup) throws IOException, InterruptedException {
        Launches launches = new Launches(setup);
        Streams streams = new Streams(setup);
        Growth growth = new Growth(setup);
        WarmLaunches warm = new WarmLaunches(setup, servers, jobs, other.isEmpty());
        return switch (work) {
            case TRUE -> List.of(launches.few());
            case MANY -> List.of(launches.many());
            case WARM_TRUE -> List.of(warm.few());
            case WARM_MANY -> List.of(warm.many());
            case WARM_SSH -> List.of(warm.ssh());
            case CTEST -> new TestSuites(setup, jobs).contests();
            case MPI -> launches.mpi();
            case SSH -> List.of(launches.ssh());
            case OUTPUT -> List.of(streams.output(false, 0, new Target.Ratio(1.0, Launcher.HYDRA.title)));
            case TAGGED -> List.of(streams.output(true, 0, new Target.Ratio(0.15, Launcher.OPEN_MPI_4.title)));
            case REMOTE_OUTPUT -> List.of(streams.output(false, 1, new Target.Ratio(1.5, Launcher.HYDRA.title)));
            case REMOTE_LONG -> List.of(streams.longOutput());
            case REMOTE_TAGGED -> List.of(streams.output(true, 1, new Target.Fastest()));
            case STDIN -> List.of(streams.input());
            case SCALE -> growth.scale();
            case MAP -> List.of(growth.map());
            case SIM -> List.of(growth.sim());
            case SWEEP -> List.of(new Sweeps(setup).shortJobs());
            case STACKS -> List.of(new HungJobs(setup).stacks());
            case TORCH -> new Training(setup, Path.of(SOURCES).resolveSibling("programs/ddp.py")).contests();
            case PRELOAD, LATENCY, MEMORY, STORE, RECOVERY, DVM, RING, SOAK -> List.of();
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
            case SOAK -> soak(setup);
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

    private void soak(Setup setup) throws IOException, InterruptedException {
        Path files = Files.createTempDirectory(setup.scratch(), "soak");
        Dvm dvm = Dvm.start(setup, servers, "-H localhost:" + Soak.AT_ONCE, files);
        List<String> mpirun = List.of(setup.mpirun().toString());
        if (!(time(dvm.rollCall("-n 2 ", 2, 1), Soak.DEADLINE) instanceof Outcome.Good)) {
            throw new IOException("the DVM does not run the jobs of " + setup.mpirun());
        }
        Soak soak = new Soak(
                mpirun,
                Map.of("MUSTER_DVM", dvm.name(), "TMPDIR", files.toString()),
                Soak.DEADLINE,
                () -> Holdings.of(leftovers.added(), List.of(files, folder("MUSTER_DVM_DIR"), Path.of("/dev/shm"))));
        table.end();
        List<String> faults = soak.run(jobs.orElse(Soak.LAUNCHES), System.out::println);
        faults.forEach(fault -> complaints.add("soak: " + fault));
        failed |= !faults.isEmpty();
        servers.stop();
    }

    private Outcome time(Trial trial, Duration limit) throws IOException, InterruptedException {
        Outcome outcome = new Stopwatch(setup.scratch(), leftovers).time(trial, limit);
        if (outcome instanceof Outcome.Hung) {
            servers.renewAfterHang(trial);
        }
        return outcome;
    }

    private void hold(Contest contest, OptionalInt rounds) throws IOException, InterruptedException {
        contest.hold(rounds, this::time, complaints::add);
        table.add(contest);
        failed |= contest.contenders().stream().anyMatch(each -> each.failures() > 0 && setup.isUsedBy(each.timed));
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
