package dev.muster.runtime.snapshots;

import dev.muster.runtime.restartfiles.FileLedger.FileSet;
import dev.muster.runtime.snapshots.RestartFileMessages.CheckFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.CopyFiles;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesCopied;
import dev.muster.runtime.snapshots.RestartFileMessages.FilesJudged;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * On the head: one attempt to copy a set of restart files. The copies are good if no daemon has seen a change until all
 * were made, and none doubts a close. Every daemon must answer, since a crashed node may have been writing.
 */
final class FileRound {
    /** Hears once how the round has ended. */
    interface Outcome {
        void copied();

        /** There is no problem to report if the program has merely written again. */
        void lapsed(Optional<String> problem);
    }

    final FileSet set;
    private final int round;
    private final int daemons;
    private final Consumer<Record> broadcast;
    private final Outcome outcome;
    private final Set<Integer> checked = new HashSet<>();
    private final Map<String, String> stamps = new HashMap<>();
    private @Nullable String problem;
    private int copied;
    private int judged;
    private boolean spoiled;

    FileRound(Consumer<Record> broadcast, int daemons, FileSet set, CopyFiles order, Outcome outcome) {
        this.broadcast = broadcast;
        this.daemons = daemons;
        this.set = set;
        this.round = order.round();
        this.outcome = outcome;
        broadcast.accept(order);
    }

    void changed(int daemon, String name) {
        spoiled |= !checked.contains(daemon) && set.holders().containsKey(name);
    }

    void copied(int daemon, FilesCopied answer) {
        answer.problem().ifPresent(why -> problem = why);
        answer.stamps().forEach((name, stamp) -> {
            if (set.finishes().getOrDefault(name, Map.of()).containsKey(daemon)
                    && !stamps.computeIfAbsent(name, _ -> stamp).equals(stamp)) {
                problem = "several nodes have each written a file '" + name + "' of their own";
            }
        });
        if (++copied == daemons) {
            // Even a failure waits for the check, which shows whether the program's writing has caused it.
            broadcast.accept(new CheckFiles());
        }
    }

    void checked(int daemon) {
        checked.add(daemon);
        review();
    }

    void judged(FilesJudged answer) {
        if (answer.round() == round) {
            judged++;
            spoiled |= !answer.whole();
            review();
        }
    }

    private void review() {
        if (checked.size() < daemons) {
            return;
        }
        if (spoiled || problem != null) {
            outcome.lapsed(Optional.ofNullable(spoiled ? null : problem));
        } else if (judged == daemons) {
            outcome.copied();
        }
    }
}
