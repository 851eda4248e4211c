package dev.muster.testkit;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.Scratch;
import dev.muster.core.TaskMap;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.PmiSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stands in for one daemon of a job, and records what its session tells it. Fences and questions pass in memory. */
public final class TestPmiHost implements PmiHost {
    private record Fence(Bytes contribution, Consumer<List<Bytes>> done) {}

    private final Loop loop;
    private final Namespace namespace;
    private final List<TestPmiHost> peers;
    private final int node;
    private final TestOtherJobs others;
    private final TestScratch scratch;
    private final List<String> events = new ArrayList<>();
    private final Map<Ranges, Deque<Fence>> fences = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private @Nullable PmiSession session;
    private boolean oversubscribed;
    private LaunchDetails details = LaunchDetails.builder().build();

    private TestPmiHost(Loop loop, Namespace namespace, List<TestPmiHost> peers, Path folder) {
        this.loop = loop;
        this.namespace = namespace;
        this.peers = peers;
        node = peers.size();
        others = peers.isEmpty() ? new TestOtherJobs(loop) : peers.getFirst().others;
        scratch = new TestScratch(folder);
    }

    /** Returns a host for each node of the job. All that they make goes into the folder. */
    public static List<TestPmiHost> of(Loop loop, Namespace namespace, Path folder) {
        List<TestPmiHost> hosts = new ArrayList<>();
        while (hosts.size() < namespace.nodes().size()) {
            hosts.add(new TestPmiHost(loop, namespace, hosts, folder));
        }
        return List.copyOf(hosts);
    }

    /** A job of one program, with twice as many slots as ranks. */
    public static Namespace job(int... nodeOfRank) {
        List<String> nodes = IntStream.rangeClosed(
                        0, IntStream.of(nodeOfRank).max().orElseThrow())
                .mapToObj(node -> "node" + node)
                .toList();
        return new Namespace(
                "job-5f3a", nodes, TaskMap.of(nodeOfRank), List.of(nodeOfRank.length), 2 * nodeOfRank.length);
    }

    public PmiSession open(Pmi component, Node surroundings) {
        session = component.open(surroundings, this);
        return session;
    }

    public PmiSession session() {
        return requireNonNull(session, "no session is open");
    }

    public void oversubscribe() {
        oversubscribed = true;
    }

    /** Sets what {@link #details} returns. */
    public void setDetails(LaunchDetails given) {
        details = given;
    }

    /** The calls so far, such as "arrived 3", "fence 0-3", "abort 1 42 MESSAGE" and "fail MESSAGE". */
    public List<String> events() {
        return List.copyOf(events);
    }

    /** The files that the session wants removed at the end. */
    public List<Path> filesToRemove() {
        return List.copyOf(scratch.toRemove);
    }

    @Override
    public Namespace namespace() {
        return namespace;
    }

    @Override
    public int node() {
        return node;
    }

    @Override
    public boolean oversubscribed() {
        return oversubscribed;
    }

    @Override
    public LaunchDetails details() {
        return details;
    }

    @Override
    public TestOtherJobs others() {
        return others;
    }

    @Override
    public Scratch scratch() {
        return scratch;
    }

    @Override
    public Bytes jobKey() {
        return Bytes.utf8("the key of " + namespace.name());
    }

    /** The test may add to them. */
    @Override
    public Map<String, String> settings() {
        return settings;
    }

    @Override
    public void initialized(int rank, String abortCall, String finalCall, String remedy) {
        events.add("initialized " + rank);
    }

    @Override
    public void finalized(int rank) {
        events.add("finalized " + rank);
    }

    @Override
    public void arrived(int rank) {
        events.add("arrived " + rank);
    }

    @Override
    public void fence(Ranges ranks, Bytes contribution, Consumer<List<Bytes>> done) {
        events.add("fence " + ranks);
        fencesOver(ranks).add(new Fence(contribution, done));
        List<Deque<Fence>> queues = IntStream.of(ranks.toArray())
                .map(namespace.map()::nodeOf)
                .distinct()
                .mapToObj(member -> peers.get(member).fencesOver(ranks))
                .toList();
        if (queues.stream().noneMatch(Deque::isEmpty)) {
            List<Fence> complete = queues.stream().map(Deque::remove).toList();
            List<Bytes> all = complete.stream().map(Fence::contribution).toList();
            complete.forEach(fence -> loop.post(() -> fence.done.accept(all)));
        }
    }

    private Deque<Fence> fencesOver(Ranges ranks) {
        return fences.computeIfAbsent(ranks, _ -> new ArrayDeque<>());
    }

    @Override
    public void ask(int other, Bytes question, Consumer<Bytes> reply) {
        loop.post(() -> peers.get(other).session().answer(question, answer -> loop.post(() -> reply.accept(answer))));
    }

    @Override
    public void signal(Ranges ranks, String signal) {
        events.add("signal " + ranks + " " + signal);
    }

    @Override
    public void report(int rank, String topic, String text) {
        events.add("report " + rank + " " + topic + " " + text);
    }

    @Override
    public void abort(int rank, int status, String message) {
        events.add("abort " + rank + " " + status + " " + message);
    }

    @Override
    public void fail(Refusal reason) {
        events.add("fail " + reason.getMessage());
    }

    private final class TestScratch implements Scratch {
        private final Path folder;
        private final List<Path> toRemove = new ArrayList<>();
        private int reserved;

        TestScratch(Path folder) {
            this.folder = folder;
        }

        @Override
        public Path temporaryFolder() {
            return folder;
        }

        @Override
        public Path reserve(Path parent) {
            return folder.resolve("node" + node + "-" + reserved++);
        }

        @Override
        public void create(Path path) {
            try {
                Files.createDirectory(path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void removeAtEnd(Path file) {
            toRemove.add(file);
        }
    }
}
