package dev.muster.sim;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.iof.Iof;
import dev.muster.iof.Output;
import dev.muster.iof.OutputLayout;
import dev.muster.iof.Sink;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.odls.Conditions;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.Odls;
import dev.muster.odls.RankSignal;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.rmaps.Device;
import dev.muster.rmaps.Level;
import dev.muster.rmaps.Policy;
import dev.muster.rmaps.Topology;
import dev.muster.rmaps.TopologyBuilder;
import dev.muster.runtime.Installation;
import dev.muster.runtime.UserInput;
import dev.muster.runtime.UserTerminal;
import dev.muster.runtime.binding.Binding;
import dev.muster.runtime.binding.GpusPerRank;
import dev.muster.runtime.head.Head;
import dev.muster.runtime.job.HeadJob;
import dev.muster.runtime.job.JobOrder;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.job.TimeLimitOptions;
import dev.muster.runtime.placement.NodeRange;
import dev.muster.runtime.placement.PlacementRequest;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.protocol.VariableRules;
import dev.muster.runtime.snapshots.JobSnapshots;
import dev.muster.sim.GpuChecker.Demand;
import dev.muster.sim.cluster.SimCluster;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.SimPipe;
import dev.muster.sim.cluster.Timeline;
import dev.muster.sim.cluster.Violation;
import dev.muster.sim.jobs.SimJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A real DVM on simulated hosts with made-up GPUs, whose ranks only tell a {@link GpuChecker} which GPUs they were given. */
final class GpuSweep {
    static final long SECOND = 1000 * Timeline.MS;

    private static final String LIST = "CUDA_VISIBLE_DEVICES";
    private static final int CORES = 16;

    /** One job, and what became of it. */
    static final class Job implements UserTerminal, UserInput {
        final Demand demand;
        final List<String> messages = new ArrayList<>();

        /** Each start of a rank, as in "0@n1:2,3". Those of spawned ranks begin with "w". */
        final List<String> starts = new ArrayList<>();

        final List<Ranges> cpus = new ArrayList<>();
        String errmgr = "abort";
        OptionalInt minRanks = OptionalInt.empty();
        long seconds = 5;

        /** If it is given, the hosts' GPUs decide the number of ranks. */
        @Nullable
        NodeRange nodes;

        /** The variables and the host of each rank that has started. */
        final List<Map.Entry<Environment, String>> started = new ArrayList<>();

        /** The variables of each rank that has run to its end. */
        final List<Environment> finished = new ArrayList<>();

        /** How many times rank 0 exits with status 1. */
        int failures;

        /** How many ranks rank 0 spawns. */
        int workers;

        int status = -1;
        long startedNs;

        @Nullable
        HeadJob submitted;

        private Job(Demand demand) {
            this.demand = demand;
        }

        @Override
        public void write(Output.Channel channel, Bytes data, Sink.Listener listener, Runnable done) {
            done.run();
        }

        @Override
        public boolean hasJoinedStreams() {
            return false;
        }

        @Override
        public void say(String message) {
            messages.add(message);
        }

        @Override
        public void sayPastStuckOutput(String message) {
            say(message);
        }

        @Override
        public void whenWritten(Runnable callback) {
            callback.run();
        }

        @Override
        public void showProgress(String line) {}

        @Override
        public void read(Consumer<Bytes> taker, Consumer<String> failed) {
            taker.accept(Bytes.EMPTY);
        }
    }

    final SimCluster cluster;
    final List<Job> jobs = new ArrayList<>();
    final GpuChecker checker;

    /** Whether no job may wait beside idle GPUs. Faults, spawns and scarce slots are good reasons to. */
    boolean checksIdleness = true;

    /** Those of each host, or 0 to leave them to its cores. */
    int slots = 32;

    /** Lets a test break what the ranks are told. */
    UnaryOperator<List<Integer>> told = numbers -> numbers;

    private final Map<String, Integer> gpusOfHost = new TreeMap<>();
    private final Map<SimNode, PmiHost> newestLaunch = new HashMap<>();
    private final Settings settings = new Settings();
    private final SimNode headNode;
    private final Head head;
    private final List<Runnable> whenUp = new ArrayList<>();

    /** The hosts n1, n2 and so on have that many GPUs, of which the first two are on the first of two sockets. */
    GpuSweep(long seed, int... gpus) {
        for (int count : gpus) {
            gpusOfHost.put("n" + (gpusOfHost.size() + 1), count);
        }
        checker = new GpuChecker(gpusOfHost);
        for (String framework : List.of("oob", "plm", "odls", "pmi", "iof", "sstore")) {
            settings.set(framework, "sim", "the test");
        }
        cluster = new SimCluster(withOwnRanks(new ClassPathCatalog()), settings, CORES, seed);
        cluster.facilities.add(Topology.class, node -> machine(gpusOfHost.getOrDefault(node.host, 0)));
        headNode = cluster.newProcess("head", 0, settings);
        Installation installation = new Installation(SimCluster.VERSION, "", List.of(), List.of());
        head = new Head(headNode, new Selector(cluster.catalog, settings, headNode), installation, _ -> false, _ -> {});
    }

    private static Topology machine(int gpus) {
        Topology cpus = Topology.uniform(2, CORES / 2, 1);
        TopologyBuilder machine = new TopologyBuilder(cpus);
        for (int gpu = 0; gpu < gpus; gpu++) {
            Ranges near = cpus.parts(Level.PACKAGE).get(gpu < 2 ? 0 : 1).cpus();
            machine.gpu(Device.at("0000:1" + gpu + ":00.0", Device.Vendor.NVIDIA, near));
        }
        return machine.build();
    }

    private Catalog withOwnRanks(Catalog real) {
        return new Catalog() {
            @Override
            public List<ComponentInfo> components() {
                return real.components();
            }

            @Override
            public Component load(ComponentInfo info) {
                return switch (real.load(info)) {
                    case Odls _ -> (Odls) (node, _, ranks, listener) -> new Launch(node, ranks, listener);
                    case Pmi _ ->
                        (Pmi) (node, host) -> {
                            newestLaunch.put(node.facility(SimNode.class), host);
                            return (_, _) -> {};
                        };
                    case Iof _ ->
                        (Iof) (_, _, _) -> new Sink() {
                            @Override
                            public void write(Output output, Runnable written) {
                                written.run();
                            }

                            @Override
                            public void close(Runnable closed) {
                                headNode.post(closed);
                            }
                        };
                    case Component other -> other;
                };
            }
        };
    }

    /** Counts from when the DVM is up. */
    void at(long ns, Runnable event) {
        whenUp.add(() -> headNode.afterNs(ns, event));
    }

    /** Each rank wants that many sixths of a GPU, among those of the list, or among all if it is empty. */
    Job submit(long atNs, int ranks, int sixths, List<Integer> list) {
        Job job = new Job(new Demand(ranks, sixths, list));
        int number = jobs.size();
        jobs.add(job);
        at(atNs, () -> {
            Settings own = settings.copy();
            own.set("errmgr", job.errmgr, "the test");
            checker.submitted(job.demand);
            Selector selector = new Selector(cluster.catalog, own, headNode);
            job.submitted = head.submit(new JobOrder(
                    headNode,
                    selector,
                    request(number),
                    JobSnapshots.NONE,
                    job,
                    job,
                    _ -> {},
                    status -> {
                        job.status = status;
                        job.demand.ended = true;
                    },
                    null));
        });
        return job;
    }

    private JobRequest request(int number) {
        Job job = jobs.get(number);
        Map<String, String> variables = job.demand.list.isEmpty()
                ? Map.of()
                : Map.of(LIST, job.demand.list.stream().map(String::valueOf).collect(Collectors.joining(",")));
        GpusPerRank gpus =
                GpusPerRank.parse(job.demand.sixths + "/" + GpuChecker.WHOLE).within(variables, false);
        Environment environment = new Environment();
        variables.forEach(environment::set);
        List<Bytes> command = List.of(Bytes.utf8("job"), Bytes.utf8(Integer.toString(number)));
        return new JobRequest(
                new PlacementRequest(
                        List.of(new PlacementRequest.Part(
                                job.nodes == null ? OptionalInt.of(job.demand.ranks) : OptionalInt.empty(),
                                null,
                                null,
                                job.nodes)),
                        new Policy(number % 3 == 2 ? List.of("node") : List.of()),
                        PlacementRequest.Numbering.AS_MAPPED,
                        Optional.empty(),
                        false,
                        Binding.DEFAULT.withGpus(Optional.of(gpus)),
                        job.minRanks),
                List.of(new ProgramSpec(command, new Environment(), Bytes.utf8("/"), false, VariableRules.usual())),
                environment,
                new Conditions(Integer.toString(number), 0, Map.of(), OptionalInt.empty(), true, Duration.ofSeconds(1)),
                LaunchSpec.NO_RANK,
                Ranges.NONE,
                false,
                LaunchSpec.NO_RANK,
                false,
                false,
                Optional.empty(),
                OutputLayout.PLAIN,
                List.of(),
                false,
                Duration.ZERO,
                null,
                false,
                List.of("restart", "autor").contains(job.errmgr) ? OptionalInt.of(20) : OptionalInt.empty(),
                null,
                null,
                null,
                (_, _, _) -> {
                    throw new IllegalStateException("these ranks give no info keys");
                },
                TimeLimitOptions.DEFAULT);
    }

    /** Runs until all jobs have ended. Throws a violation if the checker objects, or if GPUs are still held then. */
    void run() {
        String hosts = "n[1-" + gpusOfHost.size() + "]" + (slots == 0 ? "" : ":" + slots);
        Runnable up = () -> {
            whenUp.forEach(Runnable::run);
            watch(Optional.empty());
        };
        head.pool().add(SimJob.placement(OptionalInt.empty(), hosts, false), up, refusal -> {
            throw refusal;
        });
        try {
            cluster.time.run(3000 * SECOND);
        } finally {
            cluster.files.removeAll();
        }
        for (Job job : jobs) {
            if (!job.demand.ended) {
                throw new Violation("job " + jobs.indexOf(job) + " never ended; it said " + job.messages);
            }
        }
        if (head.pool().gpus().stream().anyMatch(host -> host.usedThousandths() > 0)) {
            throw new Violation(
                    "GPUs are held after the last job: " + head.pool().gpus());
        }
    }

    /** A launch takes far less than a second, so a job that could start at two looks in a row has been left waiting. */
    private void watch(Optional<Demand> before) {
        Optional<Demand> now = checksIdleness ? checker.needlessWaiter() : Optional.empty();
        if (now.isPresent() && now.equals(before)) {
            throw new Violation("a job of " + now.get().ranks + " ranks waits beside idle GPUs");
        }
        if (jobs.stream().allMatch(job -> job.demand.ended)) {
            head.stop(() -> headNode.exit("the head ended"));
        } else {
            headNode.afterNs(SECOND, () -> watch(now));
        }
    }

    /** The ranks of one launch on one daemon. */
    private final class Launch implements LocalRanks {
        private final SimNode node;
        private final PmiHost host;
        private final Listener listener;
        private final Map<Integer, Consumer<Integer>> exits = new TreeMap<>();
        private boolean ending;

        Launch(Node daemon, List<RankSpec> ranks, Listener listener) {
            node = daemon.facility(SimNode.class);
            host = requireNonNull(newestLaunch.get(node));
            this.listener = listener;
            ranks.forEach(rank -> node.post(() -> start(rank)));
        }

        private void start(RankSpec rank) {
            if (ending) {
                return;
            }
            Bytes number = rank.command().get(1);
            Job job = jobs.get(Integer.parseInt(number.toString()));
            boolean isWorker = rank.command().getFirst().toString().equals("worker");
            String list = rank.environment().text(LIST).orElseThrow();
            List<Integer> numbers =
                    Arrays.stream(list.split(",", -1)).map(Integer::valueOf).toList();
            GpuChecker.Use use =
                    checker.started(job.demand, isWorker ? ~rank.rank() : rank.rank(), node, told.apply(numbers));
            job.starts.add((isWorker ? "w" : "") + rank.rank() + "@" + node.host + ":" + list);
            job.cpus.add(rank.cpus());
            job.started.add(Map.entry(rank.environment(), node.host));
            job.startedNs = node.nowNs();
            SimPipe output = SimPipe.toDaemon(node);
            exits.put(rank.rank(), status -> {
                use.exited = true;
                if (status == 0) {
                    job.finished.add(rank.environment());
                }
                output.closeOutput();
                listener.exited(rank.rank(), new Exit(status, "exited with status " + status, "0 MB"));
            });
            listener.started(rank.rank(), 1000, new RankStreams(null, output, null, SimPipe.toDaemon(node)));
            boolean leads = rank.rank() == 0 && !isWorker;
            Runnable compute = () -> {
                boolean fails = leads && job.failures-- > 0;
                node.afterNs(fails ? SECOND / 2 : job.seconds * SECOND, () -> exit(rank.rank(), fails ? 1 : 0));
            };
            if (leads && job.workers > 0) {
                List<Bytes> command = List.of(Bytes.utf8("worker"), number);
                OtherJobs.Program workers = new OtherJobs.Program(
                        command, new Environment(), job.workers, Optional.empty(), Optional.empty());
                host.others().spawn(0, List.of(workers), Bytes.EMPTY, _ -> compute.run(), _ -> compute.run());
            } else {
                compute.run();
            }
        }

        private void exit(int rank, int status) {
            Consumer<Integer> exit = exits.remove(rank);
            if (exit != null) {
                exit.accept(status);
            }
        }

        @Override
        public void signal(RankSignal signal) {}

        @Override
        public void freeze(int rank) {}

        @Override
        public void discard(int rank) {
            node.post(() -> exit(rank, 137));
        }

        /** Ranks take a while to go, during which their GPUs are not free. */
        @Override
        public void end(Duration patience, Duration grace) {
            if (!ending) {
                ending = true;
                node.afterNs(exits.isEmpty() ? 0 : 100 * Timeline.MS, () -> {
                    List.copyOf(exits.keySet()).forEach(rank -> exit(rank, 143));
                    listener.gone();
                });
            }
        }

        @Override
        public Map<Integer, Usage> usage() {
            return Map.of();
        }
    }
}
