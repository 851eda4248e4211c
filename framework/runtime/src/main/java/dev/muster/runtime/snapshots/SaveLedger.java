package dev.muster.runtime.snapshots;

import static java.util.Objects.requireNonNull;

import dev.muster.core.ProcessName;
import dev.muster.core.Ranges;
import dev.muster.sstore.SavedRank;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** On the head: which ranks have saved which numbers, and so which snapshots are whole, and which never will be. */
final class SaveLedger {
    interface Listener {
        /** Every rank's part is stored. */
        void whole(long number, List<SavedRank> parts);

        /** Says once why a number will be no snapshot. */
        void givenUp(long number, Warnings.Kind kind, String why);

        void discard(ProcessName rank, long number);
    }

    static final String MORE_TIME =
            "Earlier snapshots are unharmed. A save on SIGTERM must fit into --grace, and under Slurm into its KillWait.";

    private static final int REMEMBERED = 4096;

    private static final class Pending {
        final BitSet saved = new BitSet();
        /** Those whose saves went down with a daemon. */
        final BitSet lost = new BitSet();

        final Map<Integer, SavedRank> stored = new TreeMap<>();
    }

    private final int size;
    private final int limit;
    private final Listener listener;
    private final long[] highest;
    private final NavigableMap<Long, Pending> pending = new TreeMap<>();
    private final NavigableMap<Long, String> givenUp = new TreeMap<>();
    private long highestOfAll = -1;
    private long lastWhole = -1;

    SaveLedger(int size, int limit, Listener listener) {
        this.size = size;
        this.limit = limit;
        this.listener = listener;
        highest = new long[size];
        Arrays.fill(highest, -1);
    }

    /** A rank has renamed its folder. Each rank's numbers rise. */
    void saved(int rank, long number) {
        for (long passed :
                List.copyOf(pending.subMap(highest[rank], false, number, false).keySet())) {

            skipped(passed, rank, number);
        }
        if (number > highestOfAll && !givenUp.containsKey(number)) {
            pending.put(number, new Pending());
        } else if (!pending.containsKey(number) && number > lastWhole) {
            int ahead = 0;
            while (highest[ahead] < highestOfAll) {
                ahead++;
            }
            skipped(number, ahead, highestOfAll);
        }
        highest[rank] = number;
        highestOfAll = Math.max(highestOfAll, number);
        Pending entry = pending.get(number);
        if (entry != null) {
            entry.saved.set(rank);
            thin();
        }
    }

    void stored(long number, SavedRank part) {
        Pending entry = pending.get(number);
        if (entry == null) {
            listener.discard(part.name(), number);
            return;
        }
        entry.stored.put(part.name().rank(), part);
        if (entry.stored.size() == size) {
            pending.remove(number);
            lastWhole = number;
            listener.whole(number, List.copyOf(entry.stored.values()));
        }
    }

    /** Gives a number up, unless that has happened before. */
    void giveUp(long number, Warnings.Kind kind, String why) {
        remove(number);
        if (givenUp.putIfAbsent(number, why) == null) {
            if (givenUp.size() > REMEMBERED) {
                givenUp.pollFirstEntry();
            }
            listener.givenUp(number, kind, why);
        }
    }

    Optional<String> whyGivenUp(long number) {
        return Optional.ofNullable(givenUp.get(number));
    }

    /** Whether some number has been saved by every rank, and is still being stored. */
    boolean isStoring() {
        for (Pending entry : pending.values()) {
            if (entry.saved.cardinality() == size) {
                return true;
            }
        }
        return false;
    }

    /** The ranks' daemon is gone, and with it their saves that were not stored. */
    void cutOff(Ranges ranks) {
        for (Pending entry : pending.values()) {
            for (int rank : ranks.toArray()) {
                if (entry.saved.get(rank) && !entry.stored.containsKey(rank)) {
                    entry.saved.clear(rank);
                    entry.lost.set(rank);
                }
            }
        }
    }

    /** The ranks start again, and may use any number. */
    void forget(Ranges ranks) {
        for (int rank : ranks.toArray()) {
            highest[rank] = -1;
            pending.forEach((number, entry) -> {
                entry.saved.clear(rank);
                entry.lost.clear(rank);
                SavedRank part = entry.stored.remove(rank);
                if (part != null) {
                    listener.discard(part.name(), number);
                }
            });
        }
        pending.values().removeIf(entry -> entry.saved.isEmpty());
        highestOfAll = Arrays.stream(highest).max().orElseThrow();
        givenUp.tailMap(highestOfAll, false).clear();
        lastWhole = Math.min(lastWhole, highestOfAll);
    }

    /** At the job's end: gives up the newest number if some ranks saved it and others never did. */
    void finish() {
        if (!pending.isEmpty()) {
            long number = pending.lastKey();
            Pending entry = pending.lastEntry().getValue();
            if (entry.lost.isEmpty()) {
                giveUp(
                        number,
                        Warnings.Kind.SKIPPED,
                        missing(entry).named("rank")
                                + " did not save it\nEvery rank must save, with the same numbers.");
            } else {
                giveUp(
                        number,
                        Warnings.Kind.NOT_STORED,
                        "the daemon of "
                                + Ranges.of(entry.lost.stream().toArray()).named("rank")
                                + " was lost before the save was stored\nThe snapshots before it are unharmed.");
            }
        }
    }

    /** The same for a job that has failed or was ended. Returns whether there was such a number. */
    boolean finishEarly() {
        if (pending.isEmpty()) {
            return false;
        }
        Pending entry = pending.lastEntry().getValue();
        if (!entry.lost.isEmpty()) {
            finish();
        } else {
            String what = entry.saved.cardinality() == size
                    ? "it was stored"
                    : missing(entry).named("rank") + " had saved it";
            giveUp(pending.lastKey(), Warnings.Kind.CUT_SHORT, "the job ended before " + what + "\n" + MORE_TIME);
        }
        return true;
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    private void skipped(long number, int rank, long instead) {
        giveUp(
                number,
                Warnings.Kind.SKIPPED,
                "rank " + rank + " skipped it, and saved " + instead
                        + "\nEvery rank must save, with the same numbers.");
    }

    /** What every rank has saved is bounded by the daemons. */
    private void thin() {
        if (pending.size() <= limit) {
            return;
        }
        NavigableSet<Long> awaited = new TreeSet<>(pending.keySet());
        awaited.removeIf(number -> requireNonNull(pending.get(number)).saved.cardinality() == size);
        if (awaited.size() > limit) {
            long victim = Thinning.victim(awaited);
            giveUp(
                    victim,
                    Warnings.Kind.TOO_MANY,
                    missing(requireNonNull(pending.get(victim))).named("rank") + " had not saved it when others were "
                            + limit
                            + " saves ahead\nEvery rank must save. If some run far ahead, raise sstore_base_pending.");
        }
    }

    private Ranges missing(Pending entry) {
        BitSet missing = (BitSet) entry.saved.clone();
        missing.flip(0, size);
        return Ranges.of(missing.stream().toArray());
    }

    private void remove(long number) {
        Pending entry = pending.remove(number);
        if (entry != null) {
            entry.stored.values().forEach(part -> listener.discard(part.name(), number));
        }
    }
}
