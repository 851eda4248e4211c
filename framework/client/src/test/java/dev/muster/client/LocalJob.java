package dev.muster.client;

import dev.muster.client.plugins.RankCatalog;
import dev.muster.core.Bytes;
import dev.muster.core.Component;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.TaskMap;
import dev.muster.ess.Ess;
import dev.muster.ess.Membership;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.oob.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks in this JVM, two to a pretended host, that speak over loopback TCP. */
final class LocalJob implements AutoCloseable {
    interface Work {
        void run(Job job) throws Exception;
    }

    final Map<Integer, Membership.Listener> listeners = new ConcurrentHashMap<>();
    final List<CompletableFuture<Integer>> exits = new ArrayList<>();
    Duration deadline = Duration.ZERO;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<Integer, Job> jobs = new ConcurrentHashMap<>();
    private final List<CompletableFuture<Bytes>> contacts = new ArrayList<>();
    private final Environment environment = new Environment().set("MUSTER_MCA_oob_tcp_if_include", "127.0.0.1");
    private final Map<Integer, Integer> ports = new HashMap<>();
    private final int size;

    LocalJob(int size, String... settings) {
        this.size = size;
        for (int i = 0; i < settings.length; i += 2) {
            environment.set("MUSTER_MCA_" + settings[i], settings[i + 1]);
        }
        for (int rank = 0; rank < size; rank++) {
            contacts.add(new CompletableFuture<>());
            exits.add(new CompletableFuture<>());
        }
    }

    static LocalJob of(int size, String... settings) throws Exception {
        LocalJob job = new LocalJob(size, settings);
        for (Future<Job> joined : IntStream.range(0, size).mapToObj(job::start).toList()) {
            joined.get();
        }
        return job;
    }

    /** Gives a rank an address at which nothing listens until it starts. */
    void startsLate(int rank) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ports.put(rank, free.getLocalPort());
            contacts.get(rank).complete(Bytes.utf8("127.0.0.1:" + free.getLocalPort()));
        }
    }

    Future<Job> start(int rank) {
        return start(rank, environment);
    }

    Future<Job> startWith(int rank, String parameter, String value) {
        return start(rank, environment.copy().set("MUSTER_MCA_" + parameter, value));
    }

    private Future<Job> start(int rank, Environment variables) {
        return threads.submit(() -> {
            Job job = Muster.join(catalogFor(rank), variables, exits.get(rank)::complete);
            jobs.put(rank, job);
            return job;
        });
    }

    Job rank(int rank) {
        return jobs.get(rank);
    }

    Future<?> on(int rank, Work work) {
        return threads.submit(() -> {
            work.run(rank(rank));
            return null;
        });
    }

    void onAll(Work work) throws Exception {
        for (Future<?> done :
                IntStream.range(0, size).mapToObj(rank -> on(rank, work)).toList()) {
            done.get();
        }
    }

    /** Drops its connections without a word. */
    void kill(int rank) {
        jobs.remove(rank).session().release();
    }

    static Throwable failureOf(Future<?> future) throws InterruptedException {
        try {
            future.get();
        } catch (ExecutionException e) {
            return e.getCause();
        }
        throw new AssertionError("it did not fail");
    }

    @Override
    public void close() {
        jobs.values().forEach(job -> job.session().release());
        threads.shutdownNow();
    }

    private Catalog catalogFor(int rank) {
        Catalog real = new RankCatalog();
        ComponentInfo own = new ComponentInfo(Ess.FRAMEWORK, "local", 1000, "", "", "");
        return new Catalog() {
            @Override
            public List<ComponentInfo> components() {
                return Stream.concat(real.components().stream(), Stream.of(own)).toList();
            }

            @Override
            public Component load(ComponentInfo component) {
                return component.equals(own) ? (Ess) _ -> new Member(rank) : real.load(component);
            }
        };
    }

    private final class Member implements Membership {
        private final int rank;

        Member(int rank) {
            this.rank = rank;
        }

        @Override
        public Namespace namespace() {
            List<String> hosts = IntStream.range(0, (size + 1) / 2)
                    .mapToObj(node -> "n" + node)
                    .toList();
            TaskMap map =
                    TaskMap.of(IntStream.range(0, size).map(each -> each / 2).toArray());
            return new Namespace("test", hosts, map, List.of(1, size - 1), size);
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public Bytes key() {
            return Bytes.utf8("known to the ranks of this test");
        }

        @Override
        public Map<String, String> settings() {
            return Map.of("oob_tcp_static_ports", ports.getOrDefault(rank, 0).toString());
        }

        @Override
        public IntFunction<Bytes> contacts(Transport own) {
            contacts.get(rank).complete(own.contact());
            return contacts.stream().map(CompletableFuture::join).toList()::get;
        }

        @Override
        public Duration joinDeadline() {
            return deadline;
        }

        @Override
        public void watch(Listener listener) {
            listeners.put(rank, listener);
        }
    }
}
