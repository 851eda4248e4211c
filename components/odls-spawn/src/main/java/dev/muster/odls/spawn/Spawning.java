package dev.muster.odls.spawn;

import dev.muster.core.Node;
import dev.muster.odls.Conditions;
import dev.muster.odls.RankSpec;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.io.WorkerThread;
import dev.muster.posix.process.ThisProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * Starts a node's ranks, on a few threads where there are many, since each waits until its child has loaded the program.
 * The loop hears of them in batches: being woken for each rank costs as much as starting it.
 */
final class Spawning {
    private static final int RANKS_PER_THREAD = 8;
    private static final int MAX_THREADS = 4;

    private static final Duration GATHER = Duration.ofMillis(10);

    /** How the guardian knows a rank whose id it has not heard yet. The job's id would fit other daemons' ranks too. */
    private static final String MARK = "MUSTER_MARK";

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
    private final String mark;

    Spawning(Node node, Conditions conditions, Spawner spawner, List<RankSpec> ranks, Listener listener) {
        this.node = node;
        this.guardian = node.facility(Guardian.class);
        this.conditions = conditions;
        this.spawner = spawner;
        this.listener = listener;
        this.waiting = new ConcurrentLinkedQueue<>(ranks);
        this.mark = HexFormat.of().formatHex(ThisProcess.random(8).toArray());
    }

    /** A node's jobs take turns on one worker, which first runs {@code prepare}. */
    void start(Runnable prepare) {
        node.facility(WorkerThread.class).submit(() -> {
            prepare.run();
            guardian.beginSpawning(MARK + "=" + mark, conditions.grace());
            int threads = Math.clamp(waiting.size() / RANKS_PER_THREAD, 1, MAX_THREADS);
            Semaphore finished = new Semaphore(0);
            int extras = startExtras(threads - 1, finished);
            spawnAll();
            finished.acquireUninterruptibly(extras);
            tell();
            guardian.endSpawning();
            node.loop().post(listener::finished);
        });
    }

    /** Returns how many threads there was room for. */
    private int startExtras(int wanted, Semaphore finished) {
        for (int i = 0; i < wanted; i++) {
            WorkerThread extra = new WorkerThread("muster-spawner-" + (i + 1), node.loop());
            try {
                extra.submit(() -> {
                    try {
                        spawnAll();
                    } finally {
                        finished.release();
                    }
                });
            } catch (OutOfMemoryError e) {
                return i;
            }
            extra.retire();
        }
        return wanted;
    }

    /** Starts no more. */
    void stop() {
        waiting.clear();
    }

    private void spawnAll() {
        for (RankSpec spec = waiting.poll(); spec != null; spec = waiting.poll()) {
            int rank = spec.rank();
            try {
                spec.environment().set(MARK, mark);
                Spawner.Started started = spawner.start(spec);
                guardian.watch(started.child().pid(), conditions.grace());
                add(() -> listener.started(rank, started));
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

        news.forEach(node.loop()::post);
        news.clear();
    }
}
