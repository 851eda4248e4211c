package dev.muster.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Processes;
import dev.muster.services.Services;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reading of a {@link StackTool}: it runs the tool, and leaves the rank running however the tool ends. */
final class StackToolRun {
    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern FORBIDDEN =
            Pattern.compile("(?i)not permitted|permission denied|function not implemented");

    private final Processes processes;
    private final String name;
    private final Command command;
    private final RankProgram process;
    private final Function<String, List<ThreadStack>> parser;
    private final Consumer<List<ThreadStack>> found;
    private final Consumer<Refusal> failed;
    private @Nullable ChildProcess running;
    private boolean stopped;

    StackToolRun(
            Node node,
            String name,
            Command command,
            RankProgram process,
            Function<String, List<ThreadStack>> parser,
            Consumer<List<ThreadStack>> found,
            Consumer<Refusal> failed) {
        processes = Services.of(node).processes();
        this.name = name;
        this.command = command;
        this.process = process;
        this.parser = parser;
        this.found = found;
        this.failed = failed;
    }

    /** Starts the tool, or refuses. */
    void start(int attemptsLeft) {
        ChildProcess tool = processes.start(command);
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
                conclude(parser.apply(output.toString(UTF_8)), exit + tool.lastLines(), attemptsLeft - 1);
            }
        });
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

    private void conclude(List<ThreadStack> stacks, String ending, int attemptsLeft) {
        if (stacks.stream().anyMatch(stack -> !stack.frames().isEmpty())) {
            found.accept(stacks);
        } else if (FORBIDDEN.matcher(ending).find()) {
            failed.accept(forbidden());
        } else if (attemptsLeft > 0) {
            try {
                start(attemptsLeft);
            } catch (Refusal e) {
                failed.accept(e);
            }
        } else {
            failed.accept(new Refusal(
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

    /** Attaching sends SIGSTOP. If the tool dies before it has taken that signal back, the rank would stop for good. */
    private void resume() {
        if (process.state() != RankProgram.State.STOPPED) {
            try {
                ChildProcess kill =
                        processes.start(Command.of(List.of("/bin/sh", "-c", "kill -s CONT " + process.pid())));
                kill.onExit(_ -> kill.stream().close());
            } catch (Refusal e) {
                failed.accept(e);
                stopped = true;
            }
        }
    }

    void stop() {
        stopped = true;
        requireNonNull(running).kill();
    }
}
