package dev.muster.hook;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Finds and runs other programs for a hook's steps. Its methods block, so never call them on the loop. */
public final class HookPrograms {
    private HookPrograms() {}

    /** Looks for a program as Muster does for a rank's: a name without a slash on {@code PATH}, and then in the folder. */
    public static Optional<Path> find(String name, Environment environment, Bytes directory) {
        List<String> candidates = new ArrayList<>();
        if (!name.contains("/")) {
            for (String entry : environment
                    .text("PATH")
                    .orElse("/usr/local/bin:/usr/bin:/bin")
                    .split(":", -1)) {
                candidates.add(entry.isEmpty() ? name : entry + "/" + name);
            }
        }
        candidates.add(name);
        for (String candidate : candidates) {
            File file = candidate.startsWith("/") ? new File(candidate) : new File(directory.toString(), candidate);
            if (file.isFile() && file.canExecute()) {
                return Optional.of(file.toPath());
            }
        }
        return Optional.empty();
    }

    /**
     * Runs the command to its end, with no input. What it prints goes to the log that {@code hook_base_verbose} turns on.
     *
     * @param remedy what the user is to do if it fails
     * @throws Refusal with its last lines, unless it ends with status 0
     * @throws InterruptedException if the step is interrupted, once the command's process group has been killed
     */
    public static void run(Node node, Command command, String remedy) throws InterruptedException {
        Execution execution = new Execution(node, command);
        node.loop().post(execution::start);
        try {
            execution.ended.acquire();
        } catch (InterruptedException e) {
            node.loop().post(execution::kill);
            execution.ended.acquireUninterruptibly();
            throw new InterruptedException(execution.trouble);
        }
        if (execution.notStarted != null) {
            throw execution.notStarted;
        }
        if (!execution.trouble.isEmpty()) {
            throw new Refusal(execution.trouble, remedy);
        }
    }

    /** The loop's side of one command. The step reads its results only after it has ended. */
    private static final class Execution {
        final Semaphore ended = new Semaphore(0);
        String trouble = "";

        @Nullable
        RuntimeException notStarted;

        private final Node node;
        private final Command command;
        private @Nullable ChildProcess child;

        Execution(Node node, Command command) {
            this.node = node;
            this.command = command;
        }

        void start() {
            try {
                follow(Services.of(node).processes().start(command.withMergedOutput()));
            } catch (RuntimeException e) {
                notStarted = e;
                ended.release();
            }
        }

        private void follow(ChildProcess started) {
            child = started;
            String program = command.words().getFirst();
            started.stream().closeOutput();
            started.onErrorLine(line -> {
                node.log(Hook.FRAMEWORK).info("{}: {}", program, line);
                return false;
            });
            started.onExit(exit -> {
                started.stream().close();
                trouble = exit.succeeded() ? "" : program + " " + exit + started.lastLines();
                ended.release();
            });
        }

        void kill() {
            if (child != null) {
                child.kill();
            }
        }
    }
}
