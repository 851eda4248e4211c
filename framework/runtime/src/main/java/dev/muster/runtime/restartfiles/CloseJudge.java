package dev.muster.runtime.restartfiles;

import dev.muster.core.Loop;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * On a daemon: tells a file that the program closed from one that the kernel closed when the program died. A close counts
 * once the node's ranks have outlived it for a while, or have all ended well.
 */
public final class CloseJudge {
    private final Loop loop;
    private final Duration settle;
    private final BooleanSupplier ranksRun;
    private final Consumer<String> cutShort;
    private final Map<String, PendingClose> pending = new HashMap<>();
    private Loop.Timer aftermath = Loop.Timer.NONE;
    private boolean justFailed;

    /** The closes on which a copy depends. */
    private static final class Verdict {
        private final Set<PendingClose> awaited = new HashSet<>();
        private final Consumer<Boolean> answer;
        private boolean whole = true;

        private Verdict(Consumer<Boolean> answer) {
            this.answer = answer;
        }
    }

    private static final class PendingClose {
        final Set<Verdict> verdicts = new HashSet<>();
        Loop.Timer timer = Loop.Timer.NONE;
    }

    /** Every close that is still in doubt, those of files that have been written again included. */
    private final Map<PendingClose, String> undecided = new HashMap<>();

    public CloseJudge(Loop loop, Duration settle, BooleanSupplier ranksRun, Consumer<String> cutShort) {
        this.loop = loop;
        this.settle = settle;
        this.ranksRun = ranksRun;
        this.cutShort = cutShort;
    }

    public void changed(String name, FileChange change) {
        pending.remove(name);
        if (change == FileChange.CLOSED && justFailed) {
            // A rank's children may die a moment after it.
            cutShort.accept(name);
        } else if (change == FileChange.CLOSED) {
            PendingClose close = new PendingClose();
            pending.put(name, close);
            undecided.put(close, name);
            judgeLater(close);
        }
    }

    private void judgeLater(PendingClose close) {
        close.timer = loop.after(settle, () -> {
            if (ranksRun.getAsBoolean()) {
                decide(close, true);
            } else {
                judgeLater(close);
            }
        });
    }

    /** Answers, now or later, whether the latest closes of these files all count. */
    public void judge(Collection<String> names, Consumer<Boolean> answer) {
        Verdict verdict = new Verdict(answer);
        for (String name : names) {
            PendingClose close = pending.get(name);
            if (close != null) {
                verdict.awaited.add(close);
                close.verdicts.add(verdict);
            }
        }
        if (verdict.awaited.isEmpty()) {
            answer.accept(true);
        }
    }

    public void rankFailed() {
        justFailed = true;
        aftermath.cancel();
        aftermath = loop.after(settle, () -> justFailed = false);
        List.copyOf(undecided.keySet()).forEach(close -> decide(close, false));
    }

    /** The last rank has ended well. */
    public void ranksEnded() {
        List.copyOf(undecided.keySet()).forEach(close -> decide(close, true));
    }

    private void decide(PendingClose close, boolean whole) {
        close.timer.cancel();
        String name = undecided.remove(close);
        if (name != null && pending.remove(name, close) && !whole) {
            cutShort.accept(name);
        }
        for (Verdict verdict : close.verdicts) {
            verdict.whole &= whole;
            if (verdict.awaited.remove(close) && verdict.awaited.isEmpty()) {
                verdict.answer.accept(verdict.whole);
            }
        }
    }

    public void cancel() {
        aftermath.cancel();
        undecided.keySet().forEach(close -> close.timer.cancel());
    }
}
