package dev.muster.client;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.ess.Membership;
import dev.muster.mca.Catalog;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Where a Java program joins its job: {@code try (var job = Muster.join()) { ... }}. */
public final class Muster {
    private static final AtomicBoolean JOINED = new AtomicBoolean();
    private static @Nullable Snapshots snapshots;

    private Muster() {}

    /**
     * Learns which rank this process is, and waits until all ranks have joined. A process joins once.
     *
     * @throws dev.muster.core.Refusal if a variable or a parameter is missing or wrong
     * @throws MusterException if ranks are missing at the deadline
     */
    public static Job join() throws InterruptedException {
        if (JOINED.getAndSet(true)) {
            throw new IllegalStateException("this process has joined its job before; share that Job among threads");
        }
        Environment environment = variables();
        return join(RankSettings.catalog(environment), environment, Muster::halt);
    }

    /**
     * Returns the process's means to save and restore its state, which need no {@link #join}. The first call begins to
     * catch the signal that asks for a checkpoint, so make it early.
     */
    public static synchronized Snapshots snapshots() {
        if (snapshots == null) {
            snapshots = new Snapshots(variables());
        }
        return snapshots;
    }

    private static Environment variables() {
        Environment environment = new Environment();
        System.getenv().forEach(environment::set);
        return environment;
    }

    static Job join(Catalog catalog, Environment environment, IntConsumer exit) throws InterruptedException {
        RankSettings sources = new RankSettings(catalog, environment);
        Settings early = sources.beforeJoining();
        CombiningLoop loop = new CombiningLoop();
        Membership membership = null;
        Session session = null;
        boolean joined = false;
        try {
            Node nameless = new RankNode(Session.nameOf(0, 0), hostName(), loop, early, environment);
            membership = new Selector(catalog, early, nameless)
                    .one(RankSettings.ESS)
                    .component()
                    .open(nameless);
            Settings settings = sources.of(membership);
            Node node = new RankNode(
                    Session.nameOf(membership.rank(), membership.epoch()),
                    nameless.hostName(),
                    loop,
                    settings,
                    environment);
            Selector selector = new Selector(catalog, settings, node);
            session = new Session(node, loop, selector, sources.shared(selector), membership, exit);
            Job job = new Job(session);
            session.join();
            joined = true;
            return job;
        } finally {
            if (!joined) {
                if (session != null) {
                    session.release();
                } else if (membership != null) {
                    membership.close();
                }
                loop.stopTimers();
            }
        }
    }

    /** Shutdown hooks might wait for ranks that are gone. */
    private static void halt(int status) {
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().halt(status);
    }

    private static String hostName() {
        try {
            // InetAddress would ask the resolver, which can be slow or not know the name.
            Path kernel = Path.of("/proc/sys/kernel/hostname");
            return Files.exists(kernel)
                    ? Files.readString(kernel).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw new Refusal("cannot tell this host's name: " + e.getMessage(), "Give the host a name that resolves.");
        }
    }
}
