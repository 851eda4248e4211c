package dev.muster.topology.hwloc;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.rmaps.Topology;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.ExitStatus;
import dev.muster.services.Services;
import dev.muster.topology.HwlocXml;
import dev.muster.topology.TopologySource;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one lstopo after the other until one gives a topology. */
final class Lstopo {
    private final Node node;
    private final Iterator<Command> commands;
    private final Consumer<Topology> found;
    private final Consumer<Refusal> failed;
    private final List<String> problems = new ArrayList<>();
    private @Nullable Run running;
    private boolean stopped;

    Lstopo(Node node, List<Command> commands, Consumer<Topology> found, Consumer<Refusal> failed) {
        this.node = node;
        this.commands = commands.iterator();
        this.found = found;
        this.failed = failed;
    }

    void tryNext() {
        if (stopped) {
            return;
        }
        if (!commands.hasNext()) {
            failed.accept(new Refusal(
                    "hwloc gave no topology: " + String.join("\n", problems),
                    "Check any HWLOC_ variables, or name another lstopo with --mca " + HwlocSource.PROGRAM.name()
                            + " PATH."));
            return;
        }
        try {
            running = new Run(commands.next());
        } catch (Refusal e) {
            passOver(firstLine(e));
        }
    }

    void stop() {
        stopped = true;
        if (running != null) {
            running.end();
        }
    }

    private void passOver(String problem) {
        node.log(TopologySource.FRAMEWORK).info("{}", problem);
        problems.add(problem);
        tryNext();
    }

    private static String firstLine(Exception problem) {
        return String.valueOf(problem.getMessage()).lines().findFirst().orElse("");
    }

    private final class Run {
        private final String program;
        private final ChildProcess child;
        private final ByteArrayOutputStream xml = new ByteArrayOutputStream();
        private @Nullable ExitStatus exit;
        private boolean allRead;

        Run(Command command) {
            program = command.words().getFirst();
            node.log(TopologySource.FRAMEWORK).info("running {}", command);
            child = Services.of(node).processes().start(command);
            child.stream().closeOutput();
            child.stream().onReadable(this::read);
            child.onExit(status -> {
                exit = status;
                review();
            });
        }

        private void read() {
            Bytes more = child.stream().read();
            if (more != null && xml.size() <= HwlocXml.MOST_BYTES) {
                xml.writeBytes(more.toArray());
            } else {
                allRead = true;
                child.stream().close();
                review();
            }
        }

        private void review() {
            if (exit == null || !allRead || stopped) {
                return;
            }
            running = null;
            if (exit.succeeded()) {
                Services.of(node)
                        .newWorker()
                        .call(
                                () -> HwlocXml.parse(xml.toByteArray(), "the output of " + program),
                                found,
                                problem -> passOver(firstLine(problem)));
            } else {
                passOver(program + " " + exit + child.lastLines());
            }
        }

        void end() {
            child.kill();
            if (!allRead) {
                child.stream().close();
            }
        }
    }
}
