package dev.muster.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.stacks.RankProgram;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.stacks.shared.ProgramFinder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every stacks component must do, with a real process of the kind that it is for. */
public abstract class StacksContract extends EdgeContract {
    private final List<Process> started = new ArrayList<>();

    protected StacksContract() {}

    protected abstract Stacks component();

    /** A command that prints a line, and then copies its standard input to its standard output. */
    protected abstract List<String> echoingCommand();

    /** A part of a function's name that the main thread's stack has while that command waits for input. */
    protected abstract String waitingFunction();

    /** Starts a command that prints a line when it is ready, and waits for that. It is ended after the test. */
    protected final Process start(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        started.add(process);
        assertThat(process.inputReader(UTF_8).readLine())
                .as("the first line of " + command)
                .isNotNull();
        runUntil(() -> lookAt(process).state() != RankProgram.State.RUNNING);
        return process;
    }

    protected static RankProgram lookAt(Process process) {
        return ProgramFinder.ofThisHost().programOf((int) process.pid()).orElseThrow();
    }

    /** Returns the stacks, or throws the component's refusal. */
    protected final List<ThreadStack> read(RankProgram process) {
        Answers answers = new Answers(new ArrayList<>(), new ArrayList<>());
        Runnable _ = component().read(node(), process, answers);
        assertThat(answers.count()).as("answers before read has returned").isZero();
        runUntil(() -> answers.count() > 0);
        if (!answers.refusals.isEmpty()) {
            throw answers.refusals.getFirst();
        }
        return answers.stacks.getFirst();
    }

    private record Answers(List<List<ThreadStack>> stacks, List<Refusal> refusals) implements Stacks.Listener {
        @Override
        public void found(List<ThreadStack> threads) {
            stacks.add(threads);
        }

        @Override
        public void failed(Refusal why) {
            refusals.add(why);
        }

        @Override
        public void notInstalled(Refusal why) {
            refusals.add(why);
        }

        int count() {
            return stacks.size() + refusals.size();
        }
    }

    /** Fails unless the process still copies its input. */
    protected final void requireRunning(Process process) throws IOException {
        process.getOutputStream().write("alive\n".getBytes(UTF_8));
        process.getOutputStream().flush();
        runUntil(() -> hasOutput(process));
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("alive");
    }

    private static boolean hasOutput(Process process) {
        try {
            return process.inputReader(UTF_8).ready() || !process.isAlive();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A thread may still be on its way from its line to its wait. */
    private ThreadStack whenWaiting(Process process) {
        List<ThreadStack> last = new ArrayList<>();
        runUntil(() -> {
            last.addFirst(read(lookAt(process)).getFirst());
            return last.getFirst().frames().stream()
                    .anyMatch(frame -> frame.function().contains(waitingFunction()));
        });
        return last.getFirst();
    }

    @AfterEach
    protected final void endProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    final void twoProcessesAtOnePlaceHaveEqualStacksAndRunOn() throws IOException {
        Process one = start(echoingCommand());
        Process other = start(echoingCommand());
        assertThat(component().applies(lookAt(one))).isTrue();
        assertThat(whenWaiting(one).frames()).isEqualTo(whenWaiting(other).frames());
        requireRunning(one);
        requireRunning(other);
    }

    @Test
    final void aReadingThatIsStoppedGivesNoAnswerAndLeavesTheProcessRunning() throws IOException {
        Process process = start(echoingCommand());
        Answers answers = new Answers(new ArrayList<>(), new ArrayList<>());
        for (int ms = 0; ms < 20; ms += 2) {
            Runnable stop = component().read(node(), lookAt(process), answers);
            if (ms > 0) {
                runFor(Duration.ofMillis(ms));
            }
            stop.run();
            int before = answers.count();
            requireRunning(process);
            runFor(Duration.ofMillis(10));
            assertThat(answers.count()).isEqualTo(before);
        }
    }
}
