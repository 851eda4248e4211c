package dev.muster.posix;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A program that Muster runs for its own ends, such as ssh: in a session of its own, and never left behind. */
public final class Helper {
    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final int MAX_KEPT_LINES = 8;
    private static final int MAX_LINE_BYTES = 4096;

    private final String name;
    private final Child child;
    private final Guardian guardian;
    private final Conduit stream;
    private final Conduit errors;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private Predicate<String> takesLine = line -> false;
    private Bytes partialLine = Bytes.EMPTY;
    private boolean ended;
    private boolean succeeded;

    /** Starts the command, which blocks for a moment, or refuses. */
    public Helper(Node node, List<String> command) {
        this(node, command, node.environment());
    }

    /** The same, with other variables than the node's. */
    public Helper(Node node, List<String> command, Environment environment) {
        EpollLoop loop = node.facility(EpollLoop.class);
        Bytes directory = ThisProcess.directory();
        List<Bytes> arguments = new ArrayList<>();
        for (String argument : command) {
            arguments.add(Bytes.utf8(argument));
        }
        name = command.getFirst();
        guardian = node.facility(Guardian.class);
        Bytes program = Programs.findOnPath(arguments.getFirst(), environment, directory)
                .orElseThrow(() -> new Refusal("there is no program '" + name + "'", "Install it, or put it on PATH."));
        Descriptors.Pair in = Descriptors.pipeToChild();
        Descriptors.Pair out = Descriptors.pipeFromChild();
        Descriptors.Pair err = Descriptors.pipeFromChild();
        stream = FdConduit.pipes(loop, out.ours(), in.ours());
        errors = FdConduit.reading(loop, err.ours());
        try {
            int pid = Spawn.start(program, arguments, environment, directory, in.theirs(), out.theirs(), err.theirs());
            child = new Child(loop, pid);
            guardian.watch(pid, GRACE);
        } catch (Errno e) {
            stream.close();
            errors.close();
            throw new Refusal("cannot run " + program + ": " + Errno.describe(e.number()), "Check that file.");
        } finally {
            for (Descriptors.Pair pair : List.of(in, out, err)) {
                Descriptors.close(pair.theirs());
            }
        }
    }

    /** Returns the words as a shell reads them back, csh included. */
    public static String quoted(List<String> words) {
        StringJoiner line = new StringJoiner(" ");
        for (String word : words) {
            boolean plain = !word.isEmpty();
            for (int i = 0; i < word.length(); i++) {
                plain &= Character.isLetterOrDigit(word.charAt(i)) || "/._-+=:,@".indexOf(word.charAt(i)) >= 0;
            }
            line.add(plain ? word : "'" + word.replace("'", "'\\''").replace("!", "'\\!'") + "'");
        }
        return line.toString();
    }

    /** Its standard input and output. */
    public Conduit stream() {
        return stream;
    }

    /**
     * Follows the program until it ends.
     *
     * @param takesLine is offered each line of standard error; the last of those that it leaves are kept
     * @param onEnd gets how it ended, followed by those lines
     */
    public void follow(Predicate<String> takesLine, Consumer<String> onEnd) {
        this.takesLine = takesLine;
        errors.onReadable(this::readErrors);
        child.onEnd(ending -> {
            readErrors();
            errors.close();
            ended = true;
            succeeded = ending.signal() == 0 && ending.code() == 0;
            guardian.forget(List.of(child.pid()));
            child.reap();
            String how = ending.signal() == 0
                    ? " ended with status " + ending.code()
                    : " was killed by " + Signals.name(ending.signal());
            onEnd.accept(name + how + said());
        });
    }

    /** Whether it has ended with status 0. */
    boolean succeeded() {
        return succeeded;
    }

    /** Returns its last lines, each after a line break and an indent. */
    public String said() {
        StringBuilder text = new StringBuilder();
        for (String line : lastLines) {
            text.append("\n  ").append(line);
        }
        return partialLine.isEmpty() ? text.toString() : text + "\n  " + partialLine;
    }

    public void signal(int signal) {
        if (!ended) {
            Libc.KILL.call(-child.pid(), signal);
        }
    }

    private void readErrors() {
        Bytes text = partialLine.concat(Objects.requireNonNullElse(errors.read(), Bytes.EMPTY));
        for (int end; (end = text.indexOf('\n', 0)) >= 0; text = text.slice(end + 1)) {
            String line =
                    text.slice(0, Math.min(end, MAX_LINE_BYTES)).toString().strip();
            if (!line.isEmpty() && !takesLine.test(line)) {
                lastLines.add(line);
                if (lastLines.size() > MAX_KEPT_LINES) {
                    lastLines.remove();
                }
            }
        }
        partialLine = text.slice(0, Math.min(text.length(), MAX_LINE_BYTES));
    }
}
