package dev.muster.runtime.job;

import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Errmgr;
import dev.muster.errmgr.Failure;
import dev.muster.errmgr.JobControl;
import dev.muster.mca.Selector;
import dev.muster.runtime.Frameworks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts the failures of a job, and of all that it spawns, to one errmgr, and carries out its decisions. The errmgr sees the ranks
 * of spawned jobs numbered on after the job's own.
 */
final class Supervisor implements JobControl {
    private static final int MAX_JOBS_REPORTED = 10;

    /** A job whose failures count, and the numbers by which the errmgr knows its ranks. */
    private record Member(HeadJob job, String label, int firstRank, int size) {
        Ranges toShared(Ranges own) {
            return firstRank == 0
                    ? own
                    : Ranges.of(Arrays.stream(own.toArray())
                            .map(rank -> rank + firstRank)
                            .toArray());
        }

        Ranges toOwn(Ranges shared) {
            return Ranges.of(Arrays.stream(shared.toArray())
                    .map(rank -> rank - firstRank)
                    .filter(rank -> rank >= 0 && rank < size)
                    .toArray());
        }
    }

    /** The spawned jobs share those of the submitted job. */
    final JobHooks hooks;

    /** Present if the submitted job has a {@code --stall-timeout}. */
    @Nullable
    StallWatch stalls;

    private final OptionalInt maxRestarts;
    private final boolean routesOutput;
    private final List<HeadJob> spawned = new ArrayList<>();
    /** The submitted job comes first. A spawned job that has ended stays only if it failed. */
    private final List<Member> members = new ArrayList<>();

    private Consumer<Failure> errmgr = _ -> {};
    private boolean survivesFailures;
    private boolean restartsRanks;
    private boolean recoveryForbidden;
    private int newestJob = 1;
    private int nextRank;
    /** Zero leaves a failed rank its own. */
    private int rankFailureStatus;

    Supervisor(JobOrder order) {
        maxRestarts = order.request().maxRestarts();
        routesOutput = order.request().layout().hasRoutes();
        hooks = new JobHooks(this, order.terminal());
    }

    /** Opens the errmgr for the submitted job, or refuses. */
    void open(HeadJob job, Node node, Selector selector) {
        members.add(new Member(job, "", 0, 0));
        rankFailureStatus = node.get(Frameworks.RANK_FAILURE_STATUS);
        errmgr = selector.retry(() -> {
            Errmgr chosen = selector.one(Frameworks.ERRMGR).component();
            survivesFailures = chosen.survivesFailures();
            restartsRanks = chosen.restartsRanks();
            return chosen.open(node, this);
        });
        if (!survivesFailures && node.get(Frameworks.NOTIFY)) {
            throw new Refusal(
                    Frameworks.NOTIFY.name() + " is set, and the errmgr leaves no survivors to tell",
                    "Add --mca errmgr continue, or use --with-ft ulfm.");
        }
    }

    /** The submitted job has been mapped, and has this many ranks. */
    void sized(HeadJob job, int size) {
        if (job.equals(root())) {
            members.set(0, new Member(job, "", 0, size));
            nextRank = size;
        }
    }

    HeadJob root() {
        return members.getFirst().job;
    }

    boolean survivesFailures() {
        return survivesFailures;
    }

    boolean restartsRanks() {
        return restartsRanks;
    }

    void sawLife() {
        if (stalls != null) {
            stalls.sawLife();
        }
    }

    /** Whether all ranks are being ended, and may then start again. */
    boolean endsRanksForRestart() {
        return root().state() == JobState.RECOVERING || (isEndingStall() && restartsRanks);
    }

    boolean isEndingStall() {
        return stalls != null && stalls.isEndingRanks();
    }

    int nextJobNumber() {
        return ++newestJob;
    }

    /** The spawned jobs that have not ended. */
    List<HeadJob> spawned() {
        return List.copyOf(spawned);
    }

    /** The jobs that must end before this one: for the submitted job, all that were spawned under it. */
    List<HeadJob> dependentsOf(HeadJob job) {
        return job.equals(root()) ? spawned() : List.of();
    }

    void add(HeadJob job) {
        spawned.add(job);
    }

    /** From now on the spawned job's failures are the errmgr's. */
    void supervise(HeadJob job, int number, int size) {
        members.add(new Member(job, "spawned job " + number + ": ", nextRank, size));
        nextRank += size;
    }

    void remove(HeadJob job) {
        spawned.remove(job);
        sawLife();
        members.removeIf(member -> member.job.equals(job) && job.failures().exitStatus() == 0);
        root().reviewInOwnTask();
    }

    /** A spawned job has been ended. If it had failed, and not for a restart, the others end too. */
    void aborted(HeadJob job) {
        if (memberOf(job).isPresent() && job.failures().exitStatus() != 0 && root().isRunning()) {
            abort();
        }
    }

    /** Has the errmgr answer a failure of these running jobs, which they have noted. */
    void failed(List<HeadJob> jobs, Failure failure) {
        Optional<Member> first = Optional.empty();
        for (HeadJob job : jobs) {
            Optional<Member> member = memberOf(job);
            // A spawn that is not answered yet fails by itself, and MPI_Abort with code 0 is how a worker may end.
            if (member.isEmpty() || (failure.status() == 0 && !job.equals(root()))) {
                job.abortSoon();
            } else if (first.isEmpty()) {
                first = member;
            }
        }
        if (first.isPresent() && root().isRunning()) {
            errmgr.accept(withRanks(failure, first.get().toShared(failure.ranks())));
        }
    }

    private static Failure withRanks(Failure failure, Ranges ranks) {
        return new Failure(failure.kind(), failure.status(), ranks, failure.host(), failure.what(), failure.detail());
    }

    private Optional<Member> memberOf(HeadJob job) {
        return members.stream().filter(member -> member.job.equals(job)).findFirst();
    }

    /** What goes before the job's messages. */
    String labelOf(HeadJob job) {
        return memberOf(job).map(Member::label).orElse("");
    }

    /** Returns the jobs whose failures stand, the one that failed first in front. */
    private List<Member> failedMembers() {
        List<Member> failed = new ArrayList<>(members);
        failed.removeIf(member -> member.job.failures().isEmpty());
        if (failed.size() > 1) {
            failed.sort(Comparator.comparingLong(member -> member.job.failures().firstHeardNs()));
        }
        return failed;
    }

    /** That of the first failure that no restart has made good. */
    int exitStatusOf(HeadJob job) {
        for (Member member : job.equals(root()) ? failedMembers() : List.<Member>of()) {
            if (member.job.failures().exitStatus() != 0) {
                boolean replaced =
                        rankFailureStatus != 0 && member.job.failures().beginWithRank();
                return replaced ? rankFailureStatus : member.job.failures().exitStatus();
            }
        }
        return job.failures().exitStatus();
    }

    /** What the job says at its end. The submitted job speaks for all. */
    String reportOf(HeadJob job) {
        String report = job.equals(root()) ? describe(Failures::text, "\n") : "";
        return report.isEmpty() ? "" : report + lastLines();
    }

    /** The report repeats the cause where other ranks' errors bury it, or where it may not have reached the console. */
    private String lastLines() {
        List<Member> failed = failedMembers();
        int ranks = 0;
        for (Member member : members) {
            ranks += member.job.failures().countFailing();
        }
        String lines =
                ranks > 1 || routesOutput ? failed.getFirst().job.failures().lastLines() : "";
        return lines.isEmpty() ? "" : "\n" + failed.getFirst().label + lines;
    }

    /** Says in one line what a restart of all ranks makes good, and forgets the failures of the spawned jobs. */
    String takeHeadline() {
        String headline = describe(Failures::headline, "; ");
        members.subList(1, members.size()).clear();
        return headline;
    }

    private String describe(Function<Failures, String> words, String separator) {
        List<String> parts = new ArrayList<>();
        for (Member member : failedMembers()) {
            String text = words.apply(member.job.failures());
            if (!text.isEmpty()) {
                parts.add(member.label + text);
            }
        }
        int more = parts.size() - MAX_JOBS_REPORTED;
        return more <= 0
                ? String.join(separator, parts)
                : String.join(separator, parts.subList(0, MAX_JOBS_REPORTED)) + separator + "and " + more
                        + " more jobs failed";
    }

    @Override
    public void abort() {
        root().abort();
    }

    @Override
    public OptionalInt maxRestarts() {
        return maxRestarts;
    }

    @Override
    public Ranges ranksOf(Failure failure) {
        Ranges cost = Ranges.NONE;
        for (Member member : members) {
            Failure own = withRanks(failure, member.toOwn(failure.ranks()));
            cost = cost.union(member.toShared(member.job.failures().costOf(own)));
        }
        return cost;
    }

    @Override
    public void giveUp(Ranges ranks) {
        forEachOwner(ranks, (recovery, own) -> recovery.giveUp(own, anyRankRuns(), false));
    }

    @Override
    public void excuse(Ranges ranks) {
        forEachOwner(ranks, (recovery, own) -> recovery.giveUp(own, anyRankRuns(), true));
    }

    private boolean anyRankRuns() {
        return members.stream().anyMatch(member -> member.job.anyRankRuns());
    }

    @Override
    public void restart(Ranges ranks, boolean elsewhere) {
        forEachOwner(ranks, (recovery, own) -> recovery.restart(own, elsewhere));
    }

    private void forEachOwner(Ranges ranks, BiConsumer<Recovery, Ranges> action) {
        for (Member member : mayGoOn() ? List.copyOf(members) : List.<Member>of()) {
            Ranges own = member.toOwn(ranks);
            if (!own.isEmpty() && member.job.isRunning()) {
                action.accept(member.job.recovery(), own);
            }
        }
    }

    @Override
    public void restartAll() {
        if (mayGoOn()) {
            root().restartAll();
        }
    }

    private boolean mayGoOn() {
        if (!survivesFailures) {
            throw new IllegalStateException("an errmgr that lets a job go on must say so in survivesFailures()");
        }
        return root().isRunning() && !recoveryForbidden;
    }

    /** The job is about to be ended, so the errmgr's orders to restart or excuse ranks no longer count. */
    void forbidRecovery() {
        recoveryForbidden = true;
    }
}
