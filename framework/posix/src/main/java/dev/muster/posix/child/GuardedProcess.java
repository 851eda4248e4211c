package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Loop;
import dev.muster.posix.Libc;
import dev.muster.posix.signal.Signals;
import dev.muster.services.ChildProcess;
import dev.muster.services.ExitStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A running program that the guardian knows of. */
final class GuardedProcess implements ChildProcess {
    private static final int MAX_KEPT_LINES = 8;
    private static final int MAX_LINE_BYTES = 4096;

    /** An agent may send its errors through a filter, such as tee, which passes them on after the agent has ended. */
    private static final Duration TIME_FOR_MORE_LINES = Duration.ofMillis(200);

    /** A failure without any reason is worth a longer wait. */
    private static final Duration TIME_FOR_FIRST_LINE = Duration.ofSeconds(2);

    private final Loop loop;
    private final Child child;
    private final Conduit stream;
    private final Conduit errors;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private Predicate<String> takesLine = _ -> false;
    private Consumer<ExitStatus> exited = _ -> {};
    private Bytes partialLine = Bytes.EMPTY;
    private boolean ended;
    private boolean signalled;
    private boolean errorsEnded;
    private @Nullable ExitStatus unreported;
    private Loop.Timer lastLinesDeadline = Loop.Timer.NONE;

    GuardedProcess(Loop loop, Child child, Guardian guardian, Conduit stream, Conduit errors) {
        this.loop = loop;
        this.child = child;
        this.stream = stream;
        this.errors = errors;
        errors.onReadable(() -> {
            readErrors();
            if (errorsEnded) {
                reportExit();
            }
        });
        child.onEnd(ending -> {
            ended = true;
            guardian.forget(List.of(child.pid()));
            child.reap();
            readErrors();
            unreported = new ExitStatus(ending.code(), ending.signal());
            // The last lines matter only as the reason for a failure.
            if (errorsEnded || signalled || ending.code() == 0) {
                reportExit();
            } else {
                lastLinesDeadline =
                        loop.after(lastLines.isEmpty() ? TIME_FOR_FIRST_LINE : TIME_FOR_MORE_LINES, this::reportExit);
            }
        });
    }

    private void reportExit() {
        ExitStatus status = unreported;
        if (status == null) {
            return;
        }
        unreported = null;
        lastLinesDeadline.cancel();
        errors.close();
        offer(partialLine);
        partialLine = Bytes.EMPTY;
        exited.accept(status);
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
        signalled = true;
        if (!ended) {
            Libc.KILL.call(-child.pid(), signal);
        } else if (unreported != null) {
            loop.post(this::reportExit);
        }
    }

    private void readErrors() {
        Bytes more = errors.read();
        errorsEnded = more == null;
        Bytes text = more == null ? partialLine : partialLine.concat(more);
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
