package dev.muster.runtime.job;

import dev.muster.core.Ranges;
import dev.muster.errmgr.Failure;
import dev.muster.runtime.protocol.LaunchMessages.RankLastLines;
import dev.muster.runtime.summary.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The failures of a job that stand, and the ranks whose fate is open. */
final class Failures {
    /** A scheduler's cancel or a shutdown signals a host's processes one by one, so a daemon may live to report a rank. */
    private static final Duration KILL_WINDOW = Duration.ofSeconds(5);

    private static final int KILLED = 137;
    private static final int TERMINATED = 143;

    /** Only so many failures keep their rank's last lines. A later one comes first if restarts make all those good. */
    private static final int MAX_TAILS = 64;

    private static final class Entry {
        final Failure failure;
        final Ranges cost;
        final long heardNs;
        Ranges unmended;

        @Nullable
        LastLines lastLines;

        Entry(Failure failure, Ranges cost, long heardNs) {
            this.failure = failure;
            this.cost = cost;
            this.heardNs = heardNs;
            this.unmended = cost;
        }
    }

    private final LongSupplier clockNs;
    private final List<Entry> entries = new ArrayList<>();
    private final BitSet undecided = new BitSet();
    private final BitSet failingAtEnd = new BitSet();

    /** The first lines to come that blame no other rank. */
    private @Nullable LastLines cause;

    private Summary summary = new Summary();

    Failures(LongSupplier clockNs) {
        this.clockNs = clockNs;
    }

    /** Returns whether it is news. */
    boolean add(Failure failure, Ranges cost) {
        int place = placeOf(failure);
        entries.add(place, new Entry(failure, cost, clockNs.getAsLong()));
        markUndecided(cost);
        if (place == entries.size() - 1) {
            return summary.add(failure);
        }
        summarise();
        return true;
    }

    /** Puts it before all others, so that its status is the job's. */
    void addFirst(Failure failure) {
        entries.addFirst(new Entry(failure, Ranges.NONE, isEmpty() ? clockNs.getAsLong() : firstHeardNs()));
        summarise();
    }

    /** Whether it is the loss of a daemon whose ranks have just been killed. */
    boolean explainsKills(Failure failure) {
        return placeOf(failure) < entries.size();
    }

    /** Ranks that were killed with their daemon did not fail by themselves, so its loss goes before them. */
    private int placeOf(Failure failure) {
        if (failure.kind() == Failure.Kind.DAEMON_LOST) {
            long sinceNs = clockNs.getAsLong() - KILL_WINDOW.toNanos();
            for (int place = 0; place < entries.size(); place++) {
                Entry entry = entries.get(place);
                if (entry.heardNs >= sinceNs
                        && isKill(entry.failure)
                        && entry.failure.host().equals(failure.host())) {
                    return place;
                }
            }
        }
        return entries.size();
    }

    private static boolean isKill(Failure failure) {
        return failure.kind() == Failure.Kind.RANK_FAILED
                && (failure.status() == KILLED || failure.status() == TERMINATED);
    }

    void addLastLines(String host, RankLastLines message) {
        LastLines lines = new LastLines(message.rank(), host, message.tail(), message.blamesPeer());
        boolean stands = message.wasEnded();
        if (message.wasEnded()) {
            failingAtEnd.set(message.rank());
        }
        for (int i = 0; i < entries.size() && !message.wasEnded(); i++) {
            Entry entry = entries.get(i);
            if (entry.lastLines == null && entry.failure.ranks().equals(Ranges.of(message.rank()))) {
                entry.lastLines = i < MAX_TAILS ? lines : null;
                stands = true;
            }
        }
        if (stands && cause == null && !lines.blamesPeer() && !lines.tail().isEmpty()) {
            cause = lines;
        }
    }

    /** Counts the ranks that have failed by themselves, with those that were failing when they were ended. */
    int countFailing() {
        BitSet ranks = (BitSet) failingAtEnd.clone();
        entries.forEach(entry -> Arrays.stream(entry.failure.ranks().toArray()).forEach(ranks::set));
        return ranks.cardinality();
    }

    /** Says what the rank that failed first wrote last. It is empty if that is nothing, or something else failed first. */
    String lastLines() {
        LastLines first = entries.getFirst().lastLines;
        if (first == null) {
            return "";
        }
        // A rank that closes its connections and then takes long to exit is overtaken by those that it has brought
        // down.
        return (first.blamesPeer() && cause != null ? cause : first).describe();
    }

    boolean has(Failure failure) {
        return entries.stream().anyMatch(entry -> entry.failure.equals(failure));
    }

    Ranges costOf(Failure failure) {
        for (Entry entry : entries.reversed()) {
            if (entry.failure.equals(failure)) {
                return entry.cost;
            }
        }
        return Ranges.NONE;
    }

    /** The ranks that have failed, and have neither been given up nor started again. */
    Ranges undecided() {
        return Ranges.of(undecided.stream().toArray());
    }

    boolean anyUndecided() {
        return !undecided.isEmpty();
    }

    /** The ranks that have failed and do not run again, whether given up or not. */
    Ranges failedRanks() {
        Ranges ranks = Ranges.NONE;
        for (Entry entry : entries) {
            ranks = ranks.union(entry.unmended);
        }
        return ranks;
    }

    /** The fate of these ranks is open, even if they had been given up. */
    void markUndecided(Ranges ranks) {
        for (int rank : ranks.toArray()) {
            undecided.set(rank);
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    long firstHeardNs() {
        return entries.getFirst().heardNs;
    }

    /** Says in one line what has failed. */
    String headline() {
        return summary.headline();
    }

    /** Says in one line what befell the ranks. */
    String headline(Ranges ranks) {
        Summary theirs = new Summary();
        for (Entry entry : entries) {
            if (entry.unmended.overlaps(ranks)) {
                theirs.add(entry.failure);
            }
        }
        return theirs.headline();
    }

    /** Whether a stall that no restart has made good has cost any of the ranks. */
    boolean anyStalled(Ranges ranks) {
        return entries.stream()
                .anyMatch(entry -> entry.failure.kind() == Failure.Kind.STALLED && entry.unmended.overlaps(ranks));
    }

    /** Gives each failure that has cost any of the ranks, with those of them that it has. */
    void forEachCause(Ranges ranks, BiConsumer<Failure, Ranges> action) {
        for (Entry entry : entries) {
            if (entry.unmended.overlaps(ranks)) {
                action.accept(entry.failure, ranks.without(ranks.without(entry.unmended)));
            }
        }
    }

    void giveUp(Ranges ranks) {
        for (int rank : ranks.toArray()) {
            undecided.clear(rank);
        }
    }

    /** The ranks run again or are excused, so what befell them no longer counts. */
    void mend(Ranges ranks) {
        giveUp(ranks);
        Arrays.stream(ranks.toArray()).forEach(failingAtEnd::clear);
        if (cause != null && ranks.contains(cause.rank())) {
            cause = null;
        }
        entries.removeIf(entry -> {
            entry.unmended = entry.unmended.without(ranks);
            return entry.unmended.isEmpty();
        });
        summarise();
    }

    private void summarise() {
        summary = new Summary();
        entries.forEach(entry -> summary.add(entry.failure));
    }

    int exitStatus() {
        return summary.exitStatus();
    }

    /** Whether the first failure is that of a rank which exited badly or was killed. */
    boolean beginWithRank() {
        return !entries.isEmpty() && entries.getFirst().failure.kind() == Failure.Kind.RANK_FAILED;
    }

    /** Empty if there is nothing to say. */
    String text() {
        return summary.text();
    }
}
