package dev.muster.odls.spawn;

import dev.muster.core.Node;
import dev.muster.odls.Conditions;
import dev.muster.odls.RankSpec;
import dev.muster.posix.DescriptorLimit;
import dev.muster.posix.Guardian;
import dev.muster.posix.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * Starts a node's ranks, on a few threads where there are many, since each waits until its child has loaded the program.
 * The loop and the guardian hear of them in batches: being woken for each rank costs as much as starting it.
 */
final class Spawning {
    private static final int RANKS_PER_THREAD = 8;
    private static final int MAX_THREADS = 4;

    private static final Duration GATHER = Duration.ofMillis(10);

    /** Is called on the loop. */
    interface Listener {
        void started(int rank, Spawner.Started started);

        void notStarted(int rank, Spawner.NotStarted why);

        void finished();
    }

    private final Node node;
    private final Guardian guardian;
    private final Conditions conditions;
    private final Spawner spawner;
    private final Listener listener;
    private final Queue<RankSpec> waiting;
    private final List<Runnable> news = new ArrayList<>();
    private final List<Integer> unwatched = new ArrayList<>();

    Spawning(Node node, Conditions conditions, Spawner spawner, List<RankSpec> ranks, Listener listener) {
        this.node = node;
        this.guardian = node.facility(Guardian.class);
        this.conditions = conditions;
        this.spawner = spawner;
        this.listener = listener;
        this.waiting = new ConcurrentLinkedQueue<>(ranks);
    }

    void start() {
        // Each spawn then lowers the limit, under which another thread might find no room for its pipes.
        int threads = DescriptorLimit.isRaised() ? 1 : Math.clamp(waiting.size() / RANKS_PER_THREAD, 1, MAX_THREADS);
        node.facility(Worker.class).submit(() -> {
            guardian.beginSpawning("MUSTER_JOB=" + conditions.job(), conditions.grace());
            Semaphore finished = new Semaphore(0);
            for (int i = 1; i < threads; i++) {
                Worker extra = new Worker("muster-spawner-" + i, node.loop());
                extra.submit(() -> {
                    try {
                        spawnAll();
                    } finally {
                        finished.release();
                    }
                });
                extra.retire();
            }
            spawnAll();
            finished.acquireUninterruptibly(threads - 1);
            tell();
            guardian.endSpawning();
            node.loop().post(listener::finished);
        });
    }

    /** Starts no more. */
    void stop() {
        waiting.clear();
    }

    private void spawnAll() {
        for (RankSpec spec = waiting.poll(); spec != null; spec = waiting.poll()) {
            int rank = spec.rank();
            try {
                Spawner.Started started = spawner.start(spec);
                synchronized (this) {
                    unwatched.add(started.child().pid());
                    add(() -> listener.started(rank, started));
                }
            } catch (Spawner.NotStarted e) {
                add(() -> listener.notStarted(rank, e));
            }
        }
    }

    private synchronized void add(Runnable item) {
        news.add(item);
        if (news.size() == 1) {
            node.loop().post(() -> node.loop().after(GATHER, this::tell));
        }
    }

    private synchronized void tell() {
        guardian.watch(unwatched);
        unwatched.clear();
        news.forEach(node.loop()::post);
        news.clear();
    }
}
