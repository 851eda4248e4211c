package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.posix.Libc;
import dev.muster.posix.signal.Signals;
import dev.muster.services.ChildProcess;
import dev.muster.services.ExitStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A running program that the guardian knows of. */
final class GuardedProcess implements ChildProcess {
    private static final int MAX_KEPT_LINES = 8;
    private static final int MAX_LINE_BYTES = 4096;

    private final Child child;
    private final Conduit stream;
    private final Conduit errors;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private Predicate<String> takesLine = _ -> false;
    private Consumer<ExitStatus> exited = _ -> {};
    private Bytes partialLine = Bytes.EMPTY;
    private boolean ended;

    GuardedProcess(Child child, Guardian guardian, Conduit stream, Conduit errors) {
        this.child = child;
        this.stream = stream;
        this.errors = errors;
        errors.onReadable(this::readErrors);
        child.onEnd(ending -> {
            ended = true;
            guardian.forget(List.of(child.pid()));
            child.reap();
            readErrors();
            errors.close();
            offer(partialLine);
            partialLine = Bytes.EMPTY;
            exited.accept(new ExitStatus(ending.code(), ending.signal()));
        });
    }

    @Override
    public Conduit stream() {
        return stream;
    }

    @Override
    public void onErrorLine(Predicate<String> takes) {
        takesLine = takes;
    }

    @Override
    public void onExit(Consumer<ExitStatus> callback) {
        exited = callback;
    }

    @Override
    public String lastLines() {
        StringBuilder text = new StringBuilder();
        for (String line : lastLines) {
            text.append("\n  ").append(line);
        }
        return partialLine.isEmpty() ? text.toString() : text + "\n  " + partialLine;
    }

    @Override
    public void terminate() {
        signal(Signals.TERM);
    }

    @Override
    public void kill() {
        signal(Signals.KILL);
    }

    private void signal(int signal) {
        if (!ended) {
            Libc.KILL.call(-child.pid(), signal);
        }
    }

    private void readErrors() {
        Bytes text = partialLine.concat(Objects.requireNonNullElse(errors.read(), Bytes.EMPTY));
        for (int end; (end = text.indexOf('\n', 0)) >= 0; text = text.slice(end + 1)) {
            offer(text.slice(0, Math.min(end, MAX_LINE_BYTES)));
        }
        partialLine = text.slice(0, Math.min(text.length(), MAX_LINE_BYTES));
    }

    private void offer(Bytes bytes) {
        String line = bytes.toString().strip();
        if (!line.isEmpty() && !takesLine.test(line)) {
            lastLines.add(line);
            if (lastLines.size() > MAX_KEPT_LINES) {
                lastLines.remove();
            }
        }
    }
}
