package dev.muster.runtime.history;

import dev.muster.core.Loop;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.history.RankAccounting.RankAccounts;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import dev.muster.runtime.protocol.SavePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** On the head: the launches and snapshots of a job, and of the jobs that it spawns. */
public final class JobHistory {
    public record SnapshotTime(long number, long atMs) {}

    /** The whole history. Nothing in it changes any more, so any thread may read it. */
    public record Closed(Instant start, long endMs, List<LaunchHistory> launches, List<SnapshotTime> snapshots) {}

    private final Loop loop;
    private final long startNs;
    private final Instant start = Instant.now();
    private final List<LaunchHistory> launches = new ArrayList<>();
    private final List<SnapshotTime> snapshots = new ArrayList<>();

    /** By daemon, what notes its loss in each launch that has had ranks there. */
    private final Map<Integer, List<Consumer<Long>>> whenLost = new HashMap<>();

    private boolean closed;

    public JobHistory(Loop loop) {
        this.loop = loop;
        startNs = loop.nowNs();
    }

    /** Call it just before the launch message goes out. */
    public void launched(int jobNumber, LaunchSpec spec, TypedMessenger daemons, String cause) {
        LaunchHistory launch = new LaunchHistory(
                jobNumber,
                spec.epoch(),
                ProgramSpec.commandLine(spec.processes().programs()),
                spec.namespace(),
                spec.ranks(),
                nowMs(),
                cause,
                spec.saving()
                        .flatMap(SavePlan::from)
                        .map(id -> OptionalLong.of(id.number()))
                        .orElse(OptionalLong.empty()),
                new HashMap<>(),
                new HashMap<>());
        launches.add(launch);
        daemons.listen(RankAccounts.class, (_, message) -> {
            if (!closed) {
                message.ranks().forEach(account -> launch.accounts().put(account.rank(), account));
            }
        });
        for (int daemon : spec.daemons().toArray()) {
            whenLost.computeIfAbsent(daemon, _ -> new ArrayList<>())
                    .add(atMs ->
                            spec.ranksOf(daemon).forEach(rank -> launch.lostMs().put(rank, atMs)));
        }
    }

    public void lost(List<Integer> daemons) {
        for (int daemon : closed ? List.<Integer>of() : daemons) {
            whenLost.getOrDefault(daemon, List.of()).forEach(note -> note.accept(nowMs()));
            whenLost.remove(daemon);
        }
    }

    public void snapshotComplete(long number) {
        snapshots.add(new SnapshotTime(number, nowMs()));
    }

    /** What the daemons say after this is dropped. */
    public Closed close() {
        closed = true;
        return new Closed(start, nowMs(), List.copyOf(launches), List.copyOf(snapshots));
    }

    private long nowMs() {
        return (loop.nowNs() - startNs) / 1_000_000;
    }
}
