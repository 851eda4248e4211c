package dev.muster.runtime.snapshots;

import dev.muster.core.ProcessName;
import dev.muster.routed.shared.TypedMessenger;
import dev.muster.runtime.snapshots.SaveMessages.RankSaved;
import dev.muster.runtime.snapshots.SaveMessages.SaveGivenUp;
import dev.muster.runtime.snapshots.SaveMessages.SaveStored;
import dev.muster.runtime.snapshots.SaveMessages.SaveWarning;
import dev.muster.sstore.Store;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Takes the saves of one rank as they appear, and has them stored one after the other. */
final class RankSaves {
    private static final int MAX_DIGITS = 18;

    private final ProcessName name;
    private final Store store;
    private final RankWatch watch;
    private final TypedMessenger messenger;

    private final int limit;
    private final NavigableSet<Long> waiting = new TreeSet<>();
    private long storing = -1;
    private long highest = -1;
    private long begun = -1;

    RankSaves(ProcessName name, Store store, RankWatch watch, TypedMessenger messenger, int limit) {
        this.name = name;
        this.store = store;
        this.watch = watch;
        this.messenger = messenger;
        this.limit = limit;
    }

    void arrived(String entry, RankWatch.Arrival arrival) {
        if (entry.contains(".tmp")) {
            String stem = entry.substring(0, entry.indexOf(".tmp"));
            if (arrival != RankWatch.Arrival.FILE && isNumber(stem)) {
                begun = Math.max(begun, Long.parseLong(stem));
            }
            return;
        }
        if (!isNumber(entry) || arrival != RankWatch.Arrival.RENAMED_FOLDER) {
            String fault = !isNumber(entry)
                    ? "is not named by a number, without leading zeros"
                    : arrival == RankWatch.Arrival.FILE ? "is no folder" : "was made in place";
            warn(
                    Warnings.Kind.STRAY_NAME,
                    "'" + entry.replaceAll("\\p{Cntrl}", "?") + "' in the save folder of rank " + name.rank()
                            + " is not saved: it " + fault
                            + "\nFill a new folder such as $MUSTER_SAVE_DIR/7.tmp, and then rename it to 7.");
            return;
        }
        long number = Long.parseLong(entry);
        if (number <= highest) {
            warn(
                    Warnings.Kind.NOT_RISING,
                    "rank " + name.rank() + " saved " + number + " after " + highest
                            + ", which is ignored\nGive each save a higher number than the one before.");
            if (number != storing && !waiting.contains(number)) {
                remove(number);
            }
            return;
        }
        highest = number;
        messenger.sendToHead(new RankSaved(name.rank(), number));
        waiting.add(number);
        if (waiting.size() > limit) {
            long victim = Thinning.victim(waiting);
            waiting.remove(victim);
            remove(victim);
            giveUp(
                    victim,
                    Warnings.Kind.TOO_MANY,
                    "rank " + name.rank() + " saves faster than its files can be stored, and had " + limit
                            + " saves waiting\nSave less often, or raise sstore_base_pending.");
        }
        storeNext();
    }

    /** Whether the rank has begun a save that it has not renamed. */
    boolean isSaving() {
        return begun > highest;
    }

    private void storeNext() {
        if (storing >= 0 || waiting.isEmpty()) {
            return;
        }
        long number = waiting.removeFirst();
        storing = number;
        store.store(
                name,
                number,
                part -> {
                    messenger.sendToHead(new SaveStored(number, part));
                    done();
                },
                refusal -> {
                    giveUp(number, Warnings.Kind.NOT_STORED, refusal.getMessage());
                    remove(number);
                    done();
                });
    }

    private void done() {
        storing = -1;
        storeNext();
    }

    private void remove(long number) {
        watch.remove(store.saveFolder(name).resolve(Long.toString(number)));
    }

    private void giveUp(long number, Warnings.Kind kind, String why) {
        messenger.sendToHead(new SaveGivenUp(name.rank(), number, kind, why));
    }

    private void warn(Warnings.Kind kind, String text) {
        messenger.sendToHead(new SaveWarning(kind, text));
    }

    private static boolean isNumber(String entry) {
        return entry.length() <= MAX_DIGITS && entry.matches("0|[1-9][0-9]*");
    }
}
