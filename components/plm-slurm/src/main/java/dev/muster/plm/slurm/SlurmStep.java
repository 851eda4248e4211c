package dev.muster.plm.slurm;

import static java.util.Objects.requireNonNull;

import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.services.ChildProcess;
import dev.muster.services.ExitStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One srun, whose labelled lines it sorts by daemon. */
final class SlurmStep {
    private static final int MAX_KEPT_LINES = 8;

    final ChildProcess srun;
    private final List<Target> targets;
    private final Starter.Listener listener;
    private final BiConsumer<Integer, Integer> signalled;
    private final Map<String, Integer> daemonOfLabel = new HashMap<>();

    /** The daemons that are still followed. */
    private final Map<Integer, Deque<String>> lastLines = new TreeMap<>();

    /** Slurm says on only one node that it cancels the step. */
    private String cancellation = "";

    /** {@code signalled} gets a daemon, and the number of a signal that its task has got. */
    SlurmStep(
            ChildProcess srun,
            List<Target> targets,
            Starter.Listener listener,
            BiConsumer<Integer, Integer> signalled,
            Consumer<SlurmStep> gone) {
        this.srun = srun;
        this.targets = targets;
        this.listener = listener;
        this.signalled = signalled;
        for (Target target : targets) {
            lastLines.put(target.index(), new ArrayDeque<>());
        }
        srun.stream().onReadable(srun.stream()::read);
        srun.onErrorLine(this::takesLine);
        srun.onExit(exit -> {
            srun.stream().close();
            for (int index : List.copyOf(lastLines.keySet())) {
                ended(index, Srun.PROGRAM + " " + exit + srun.lastLines());
            }
            gone.accept(this);
        });
    }

    private boolean takesLine(String labelled) {
        if (labelled.contains("*** STEP ") && labelled.contains(" CANCELLED AT ")) {
            cancellation = labelled;
        }
        int colon = labelled.indexOf(':');
        if (colon < 0) {
            return false;
        }
        String label = labelled.substring(0, colon);
        String line = labelled.substring(colon + 1).strip();
        Integer index = daemonOfLabel.get(label);
        if (index != null) {
            heard(index, line);
            return true;
        }
        int announced = numberAfter(Srun.STARTED, line);
        if (announced >= 0) {
            daemonOfLabel.put(label, announced);
        }
        return announced >= 0;
    }

    private void heard(int index, String line) {
        Deque<String> lines = lastLines.get(index);
        int status = numberAfter(Srun.ENDED, line);
        if (line.startsWith(Plm.LOG_PREFIX)) {
            listener.logged(line);
        } else if (lines == null || line.isEmpty()) {
            return;
        } else if (line.equals(Plm.GREETING.strip())) {
            listener.greetedWithoutStream(index);
        } else if (numberAfter(Srun.SIGNALLED, line) > 0) {
            signalled.accept(index, numberAfter(Srun.SIGNALLED, line));
        } else if (status >= 0) {
            ended(index, "the daemon " + ExitStatus.ofShellStatus(status));
        } else {
            lines.add(line);
            if (lines.size() > MAX_KEPT_LINES) {
                lines.remove();
            }
        }
    }

    /** Returns -1 for any other line. */
    private static int numberAfter(String words, String line) {
        try {
            return line.startsWith(words) ? Integer.parseInt(line.substring(words.length())) : -1;
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    private void ended(int index, String how) {
        if (follows(index)) {
            String said = forget(index);
            listener.ended(index, cancellation.isEmpty() ? how + said : "Slurm cancelled the job step" + cause());
        }
    }

    /** Such as " due to time limit". */
    private String cause() {
        int start = cancellation.indexOf(" DUE ");
        return start < 0
                ? ""
                : cancellation.substring(start).replace(" ***", "").toLowerCase(Locale.ROOT);
    }

    Optional<String> remedyForLoss(int index) {
        if (cancellation.isEmpty() || targets.stream().noneMatch(target -> target.index() == index)) {
            return Optional.empty();
        }
        return Optional.of(
                cause().contains("time limit")
                        ? "Ask Slurm for more time, with --time."
                        : "If no scancel was meant, ask Slurm what ended the job (sacct).");
    }

    int followed() {
        return lastLines.size();
    }

    boolean follows(int index) {
        return lastLines.containsKey(index);
    }

    /** Slurm cannot end one task of a step, so the daemon lasts until its input ends. */
    String abandon(int index) {
        return srun.lastLines() + forget(index);
    }

    private String forget(int index) {
        Deque<String> lines = requireNonNull(lastLines.remove(index));
        return lines.isEmpty() ? "" : "\n  " + String.join("\n  ", lines);
    }

    void close() {
        lastLines.clear();
        srun.stream().closeOutput();
        if (daemonOfLabel.isEmpty()) {
            // It may be waiting for the step, and not reading its input.
            srun.terminate();
        }
    }
}
