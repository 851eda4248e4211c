package dev.muster.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of a {@link StackTool}: it runs the tool, and leaves the rank running however the tool ends. */
final class StackToolRun {
    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern FORBIDDEN =
            Pattern.compile("(?i)not permitted|permission denied|function not implemented");

    private final Node node;
    private final String name;
    private final StackTool component;
    private final RankProgram process;
    private final Stacks.Listener listener;
    private @Nullable ChildProcess running;
    private boolean stopped;

    StackToolRun(Node node, String name, StackTool component, RankProgram process, Stacks.Listener listener) {
        this.node = node;
        this.name = name;
        this.component = component;
        this.process = process;
        this.listener = listener;
    }

    /** Takes nothing if the tool was not found. */
    void begin(Optional<Command> command) {
        if (!stopped) {
            command.ifPresentOrElse(
                    found -> start(found, component.attempts()), () -> listener.notInstalled(component.missing()));
        }
    }

    private void start(Command command, int attemptsLeft) {
        ChildProcess tool;
        try {
            tool = Services.of(node).processes().start(command);
        } catch (RuntimeException e) {
            broken(e);
            return;
        }
        running = tool;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        tool.stream().closeOutput();
        tool.stream().onReadable(() -> read(tool.stream(), output));
        tool.onExit(exit -> {
            read(tool.stream(), output);
            tool.stream().close();
            if (exit.signal() != 0) {
                resume();
            }
            if (!stopped) {
                conclude(output.toString(UTF_8), exit + tool.lastLines(), command, attemptsLeft - 1);
            }
        });
    }

    void broken(Throwable problem) {
        if (!stopped) {
            listener.failed(
                    problem instanceof Refusal refusal
                            ? refusal
                            : new Refusal(
                                    name + " could not be run or understood: " + problem,
                                    "Try another version of it."));
        }
    }

    private static void read(Conduit stream, ByteArrayOutputStream output) {
        Bytes more;
        while ((more = stream.read()) != null && !more.isEmpty()) {
            if (output.size() < MAX_BYTES) {
                output.writeBytes(more.toArray());
            }
        }
        if (more == null) {
            stream.onReadable(null);
        }
    }

    private void conclude(String output, String ending, Command command, int attemptsLeft) {
        List<ThreadStack> stacks;
        try {
            stacks = component.parse(output, process);
        } catch (RuntimeException | StackOverflowError e) {
            broken(e);
            return;
        }
        if (stacks.stream().anyMatch(stack -> !stack.frames().isEmpty())) {
            listener.found(stacks);
        } else if (FORBIDDEN.matcher(ending).find()) {
            listener.failed(forbidden());
        } else if (attemptsLeft > 0) {
            start(command, attemptsLeft);
        } else {
            listener.failed(new Refusal(
                    name + " gave no stack, and "
                            + ending.replaceAll("0x\\p{XDigit}+|\\b" + process.pid() + "\\b", "N"),
                    "Run it by hand on that rank; 'muster ps' shows the process ids."));
        }
    }

    private Refusal forbidden() {
        int scope = process.ptraceScope();
        if (scope == 0) {
            return new Refusal(
                    "the system forbids attaching to the rank",
                    "In a container, allow ptrace, as with Docker's --cap-add SYS_PTRACE. Only root can attach to a program"
                            + " that is setuid or has file capabilities, and SELinux may have deny_ptrace on.");
        }
        return new Refusal(
                "Yama forbids attaching to the rank: kernel.yama.ptrace_scope is " + scope,
                switch (scope) {
                    case 1 ->
                        "Have root run 'sysctl kernel.yama.ptrace_scope=0', or have the program call"
                                + " prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY).";
                    case 2 -> "Have root run 'sysctl kernel.yama.ptrace_scope=0'.";
                    default -> "Have root set it to 0 in /etc/sysctl.d. From 3, that takes a reboot.";
                });
    }

    /**
     * Attaching sends SIGSTOP. If the tool dies before it has taken that signal back, the rank would stop for good. The tool's
     * end has made room for this process.
     */
    private void resume() {
        if (process.state() != RankProgram.State.STOPPED) {
            ChildProcess kill = Services.of(node)
                    .processes()
                    .start(Command.of(List.of("/bin/sh", "-c", "kill -s CONT " + process.pid())));
            kill.onExit(_ -> kill.stream().close());
        }
    }

    void stop() {
        stopped = true;
        if (running != null) {
            running.kill();
        }
    }
}
