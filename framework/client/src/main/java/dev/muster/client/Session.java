package dev.muster.client;

import dev.muster.core.Bytes;
import dev.muster.core.HostList;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.ess.Membership;
import dev.muster.mca.Selector;
import dev.muster.oob.Oob;
import dev.muster.oob.Transport;
import dev.muster.routed.Routed;
import dev.muster.routed.Routes;
import dev.muster.routed.shared.Directory;
import dev.muster.routed.shared.Router;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the parts of a joined rank share. Its state belongs to the loop. */
final class Session {
    private static final int JOB = 1;

    final Node node;
    final CombiningLoop loop;
    final Selector selector;
    final Membership membership;
    final Namespace namespace;
    final Router router;
    final Wire wire;
    final Routed routed;
    final Departures departures;
    final TaggedSender outbox;
    final TaggedReceiver inbox;
    final Teams teams;
    final Aborts aborts;
    final Multicast multicast;

    /** Runs users' handlers, one at a time. They may block. */
    final ExecutorService handlers = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("muster-handlers").daemon().factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    private final Joining joining;
    private final List<Runnable> watchers = new ArrayList<>();
    private final List<Runnable> onRelease = new ArrayList<>();
    private @Nullable MusterException failure;
    private boolean closing;

    Session(
            Node node,
            CombiningLoop loop,
            Selector selector,
            SharedSettings shared,
            Membership membership,
            IntConsumer exit) {
        this.node = node;
        this.loop = loop;
        this.selector = selector;
        this.membership = membership;
        namespace = membership.namespace();
        routed = selector.one(RankSettings.ROUTED).component();
        router = new Router(node);
        wire = new Wire(router, this::afterFrame, this::linkLost);
        joining = new Joining(this, shared);
        departures = new Departures(this);
        outbox = new TaggedSender(this);
        inbox = new TaggedReceiver(this);
        teams = new Teams(this);
        aborts = new Aborts(this, exit);
        multicast = new Multicast(this);
        loop.onFault(problem -> fail(new MusterException("rank " + rank() + " cannot go on: " + problem, problem)));
    }

    static ProcessName nameOf(int rank, int epoch) {
        return new ProcessName(JOB, rank, epoch);
    }

    int rank() {
        return node.self().rank();
    }

    int size() {
        return namespace.size();
    }

    /** For a message: "ranks 2-3 on b". */
    String describe(Ranges ranks) {
        Set<String> hosts = new LinkedHashSet<>();
        for (int rank : ranks.toArray()) {
            hosts.add(namespace.hostOf(rank));
        }
        return ranks.named("rank") + " on " + HostList.of(List.copyOf(hosts));
    }

    /** Runs the watcher on the loop whenever a rank has gone, this one starts to close, or the session has failed. */
    void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    /** Runs the task on the loop just before the transport closes. */
    void onRelease(Runnable task) {
        onRelease.add(task);
    }

    void changed() {
        List.copyOf(watchers).forEach(Runnable::run);
    }

    /** Why nothing works any more, such as a lost daemon. */
    @Nullable
    MusterException failure() {
        return failure;
    }

    /** Why no new call can be made. */
    @Nullable
    MusterException unusable() {
        return closing ? new MusterException("rank " + rank() + " has closed its job") : failure;
    }

    boolean isClosing() {
        return closing;
    }

    void fail(MusterException problem) {
        if (failure == null) {
            failure = problem;
            changed();
        }
    }

    void join() throws InterruptedException {
        IntFunction<Bytes> contacts = size() == 1 ? _ -> Bytes.EMPTY : membership.contacts(openTransport());
        Routes routes = routed.open(node, size());
        Call<Boolean> joined = new Call<>();
        loop.post(() -> {
            router.useRoutes(routes, directory(contacts));
            joining.start(joined);
            wire.start();
        });
        membership.watch(new Membership.Listener() {
            @Override
            public void daemonLost(String reason) {
                loop.post(() -> fail(new MusterException(reason)));
            }

            @Override
            public void ranksLost(Ranges ranks, String reason) {
                loop.post(() -> departures.reported(ranks, reason));
            }
        });
        joined.await();
        loop.post(departures::start);
    }

    /** Waits until what was sent has arrived and the others know, unless the thread is interrupted meanwhile. */
    void close() {
        Call<Boolean> left = new Call<>();
        loop.post(() -> {
            closing = true;
            changed();
            outbox.whenEmpty(() -> multicast.whenFlushed(() -> departures.leave(left)));
        });
        boolean interrupted = Thread.interrupted();
        try {
            left.await();
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            release();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void release() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        loop.post(() -> {
            try {
                fail(new MusterException("rank " + rank() + " has closed its job"));
                onRelease.forEach(Runnable::run);
                wire.close();
            } finally {
                released.complete(true);
            }
        });
        released.join();
        loop.stopTimers();
        handlers.shutdown();
        membership.close();
    }

    private Transport openTransport() {
        Oob oob = selector.one(RankSettings.OOB).component();
        CompletableFuture<Supplier<Transport>> opened = new CompletableFuture<>();
        loop.post(() -> {
            try {
                Transport transport = wire.open(oob, node, membership.key());
                opened.complete(() -> transport);
            } catch (RuntimeException | Error e) {
                opened.complete(() -> {
                    throw e;
                });
            }
        });
        return opened.join().get();
    }

    private void afterFrame() {
        teams.review();
    }

    private void linkLost(int rank, String reason) {
        aborts.linkLost(rank);
        if (!joining.absorbsLoss(rank, reason)) {
            departures.linkLost(rank, reason);
        }
    }

    private Directory directory(IntFunction<Bytes> contacts) {
        return new Directory() {
            @Override
            public int size() {
                return namespace.size();
            }

            @Override
            public ProcessName name(int member) {
                return nameOf(member, node.self().epoch());
            }

            @Override
            public Bytes contact(int member) {
                return contacts.apply(member);
            }

            @Override
            public String rack(int member) {
                return namespace.hostOf(member);
            }
        };
    }
}
