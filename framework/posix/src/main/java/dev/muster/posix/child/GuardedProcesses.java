package dev.muster.posix.child;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.process.DescriptorLimit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.Processes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs the programs that Muster needs for its own ends, such as ssh, on the loop and under the guardian. */
public final class GuardedProcesses implements Processes {
    private static final Duration GRACE = Duration.ofSeconds(2);

    /** Three pipes, the process itself, and one for a connection to what it starts. */
    private static final int DESCRIPTORS_EACH = 5;

    private static final int SPARE_DESCRIPTORS = 64;

    private final EpollLoop loop;
    private final Guardian guardian;
    private final Environment variables;

    public GuardedProcesses(EpollLoop loop, Guardian guardian, Environment variables) {
        this.loop = loop;
        this.guardian = guardian;
        this.variables = variables;
    }

    @Override
    public boolean exists(String program) {
        return Programs.findOnPath(Bytes.utf8(program), variables, ThisProcess.directory())
                .isPresent();
    }

    @Override
    public void reserve(int count) {
        DescriptorLimit.reserve(DESCRIPTORS_EACH * count + SPARE_DESCRIPTORS);
    }

    @Override
    public Runnable startIfKilled(Command command, Duration limit) {
        List<Bytes> words = new ArrayList<>(List.of(command.directory().orElseGet(ThisProcess::directory)));
        // A shell cannot export a name such as that of a bash function, so env sets those.
        List<Bytes> oddlyNamed = new ArrayList<>();
        for (Bytes entry : command.environment().orElse(variables).entries()) {
            (entry.toLatin1().matches("(?s)[A-Za-z_]\\w*=.*") ? words : oddlyNamed).add(entry);
        }
        for (String word : List.of("--", Long.toString(Math.ceilDiv(limit.toMillis(), 1000)), "/usr/bin/env", "--")) {
            words.add(Bytes.utf8(word));
        }
        words.addAll(oddlyNamed);
        // Through a shell, since env would take a program with = in its name for a variable.
        for (String word : List.of("/bin/sh", "-c", "exec \"$@\"", "sh")) {
            words.add(Bytes.utf8(word));
        }
        command.words().forEach(word -> words.add(Bytes.utf8(word)));
        return guardian.runAtEnd(words);
    }

    @Override
    public ChildProcess start(Command command) {
        Environment environment = command.environment().orElse(variables);
        Bytes directory = command.directory().orElseGet(ThisProcess::directory);
        List<Bytes> arguments = new ArrayList<>();
        for (String word : command.words()) {
            arguments.add(Bytes.utf8(word));
        }
        Bytes name = arguments.getFirst();
        if (command.directory().isPresent() && !Programs.isFolder(directory)) {
            throw new Refusal("cannot enter " + directory + " to run " + name, "Check that folder.");
        }
        Bytes program = Programs.findOnPath(name, environment, directory)
                .orElseThrow(() -> new Refusal("there is no program '" + name + "'", "Install it, or put it on PATH."));
        Descriptors.Pair in = Descriptors.pipeToChild();
        Descriptors.Pair out = Descriptors.pipeFromChild();
        Descriptors.Pair err = Descriptors.pipeFromChild();
        Conduit stream = FdConduit.pipes(loop, out.ours(), in.ours());
        Conduit errors = FdConduit.reading(loop, err.ours());
        try {
            int output = command.mergesOutput() ? err.theirs() : out.theirs();
            int pid = Spawn.start(program, arguments, environment, directory, in.theirs(), output, err.theirs());
            Child child = new Child(loop, pid);
            guardian.watch(pid, GRACE);
            return new GuardedProcess(loop, child, guardian, stream, errors);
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
}
