package dev.muster.runtime.history;

import dev.muster.core.Loop;
import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.odls.Exit;
import dev.muster.odls.LocalRanks;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankTotals;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** On a daemon: tells the head of each rank's start and end in one launch. It does not wait for the last, since the node may be lost. */
public final class RankAccounting {
    /** To the head. A later account of a rank replaces an earlier one. */
    public record RankAccounts(List<RankAccount> ranks) {}

    private static final Duration GATHER = Duration.ofMillis(50);
    private static final long NS_PER_MS = 1_000_000;

    private final Loop loop;
    private final Consumer<Record> toHead;
    private final long launchNs;
    private final Map<Integer, Ranges> cpus = new HashMap<>();
    private final Map<Integer, RankAccount> running = new HashMap<>();
    private final Map<Integer, RankAccount> unsent = new HashMap<>();
    private final Map<Integer, Failure> failures = new HashMap<>();
    private final MemoryPeaks peaks;
    private @Nullable LocalRanks processes;
    private Loop.Timer due = Loop.Timer.NONE;

    public RankAccounting(Loop loop, Consumer<Record> toHead) {
        this.loop = loop;
        this.toHead = toHead;
        launchNs = loop.nowNs();
        peaks = new MemoryPeaks(loop);
    }

    public void follow(List<RankSpec> specs, LocalRanks started) {
        specs.forEach(spec -> cpus.put(spec.rank(), spec.cpus()));
        processes = started;
        peaks.start(started::usage);
    }

    public void started(int rank, int pid) {
        RankAccount account = new RankAccount(rank, pid, cpusOf(rank), nowMs(), Optional.empty());
        running.put(rank, account);
        send(account);
    }

    public void notStarted(int rank, int status, String how) {
        long nowMs = nowMs();
        RankAccount.End end = new RankAccount.End(nowMs, "failed", status, how, Optional.empty(), Optional.empty());
        send(new RankAccount(rank, 0, cpusOf(rank), nowMs, Optional.of(end)));
    }

    /** Such a rank's exit does not show its failure: Muster ends one that aborts, and one that deserts exits with 0. */
    public void failed(Failure failure) {
        if (failure.kind() == Failure.Kind.RANK_ABORTED || failure.kind() == Failure.Kind.RANK_DESERTED) {
            for (int rank : failure.ranks().toArray()) {
                failures.putIfAbsent(rank, failure);
            }
        }
    }

    public void exited(int rank, String state, Exit exit) {
        RankAccount begun = running.remove(rank);
        if (begun == null || processes == null) {
            return;
        }
        Optional<RankTotals> totals = processes.totalsOf(rank);
        long endMs = nowMs();
        // The odls tells of starts in groups, and so a little late. A standby's process is older than its launch.
        long startMs = totals.map(used -> Math.clamp(endMs - used.elapsed().toMillis(), 0, begun.startMs()))
                .orElse(begun.startMs());
        Failure failure = failures.remove(rank);
        RankAccount.End end = new RankAccount.End(
                endMs,
                failure == null ? state : "failed",
                failure == null ? exit.status() : failure.status(),
                (failure == null ? exit.how() : failure.what())
                        .lines()
                        .findFirst()
                        .orElse(""),
                totals.map(used -> new RankAccount.CpuTime(
                        used.user().toNanos() / 1000, used.system().toNanos() / 1000)),
                peaks.of(rank, totals));
        send(new RankAccount(rank, begun.pid(), begun.cpus(), startMs, Optional.of(end)));
    }

    /** The ranks are about to be ended, and their wrappers will then not wait for their children. */
    public void lastLook() {
        if (processes != null) {
            peaks.add(processes.usage());
        }
    }

    /** Call it before the head hears that the ranks are gone. */
    public void close() {
        peaks.stop();
        flush();
    }

    private Ranges cpusOf(int rank) {
        return cpus.getOrDefault(rank, Ranges.NONE);
    }

    private long nowMs() {
        return (loop.nowNs() - launchNs) / NS_PER_MS;
    }

    private void send(RankAccount account) {
        if (unsent.isEmpty()) {
            due = loop.after(GATHER, this::flush);
        }
        unsent.put(account.rank(), account);
    }

    private void flush() {
        due.cancel();
        if (!unsent.isEmpty()) {
            toHead.accept(new RankAccounts(List.copyOf(unsent.values())));
            unsent.clear();
        }
    }
}
