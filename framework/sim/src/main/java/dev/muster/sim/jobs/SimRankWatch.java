package dev.muster.sim.jobs;

import dev.muster.runtime.snapshots.RankWatch;
import dev.muster.sim.cluster.SimNode;
import dev.muster.sim.cluster.Timeline;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;

/** Tells a daemon of its ranks' saves, a little later. They save after each step, and so need no signal. */
final class SimRankWatch implements RankWatch {
    private final SimNode node;
    private final Map<Path, BiConsumer<String, Arrival>> watchers = new HashMap<>();
    private final Queue<Runnable> unreported = new ArrayDeque<>();

    SimRankWatch(SimNode node) {
        this.node = node;
    }

    void renamed(Path folder, String name) {
        unreported.add(() -> watchers.getOrDefault(folder, (_, _) -> {}).accept(name, Arrival.RENAMED_FOLDER));
        node.within(Timeline.MS, this::catchUp);
    }

    @Override
    public Runnable watch(Path folder, BiConsumer<String, Arrival> arrived) {
        watchers.put(folder, arrived);
        return () -> watchers.remove(folder);
    }

    @Override
    public void catchUp() {
        while (!unreported.isEmpty()) {
            unreported.remove().run();
        }
    }

    @Override
    public void remove(Path folder) {
        node.facility(SimJobs.class).files.remove(folder);
    }

    @Override
    public Set<Integer> handling(Set<Integer> pids, String signal) {
        return pids;
    }

    @Override
    public void signal(Set<Integer> pids, String signal) {}
}
