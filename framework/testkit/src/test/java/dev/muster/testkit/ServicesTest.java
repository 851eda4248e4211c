package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import dev.muster.services.ExitStatus;
import dev.muster.services.Services;
import dev.muster.services.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The services of a real node. */
class ServicesTest extends EdgeContract {
    private final Services services = Services.of(node());
    private final List<ExitStatus> exits = new ArrayList<>();

    private static Command shell(String script) {
        return Command.of(List.of("sh", "-c", script));
    }

    private ChildProcess start(Command command) {
        ChildProcess process = services.processes().start(command);
        process.onExit(exits::add);
        return process;
    }

    private ExitStatus awaitExit() {
        runUntil(() -> !exits.isEmpty());
        return exits.removeFirst();
    }

    @Test
    void aProcessHasItsStreamVariablesAndFolder() {
        ChildProcess process = start(shell("read -r line; echo \"$line $WORD $PWD\"; exit 3")
                .withEnvironment(node().environment().set("WORD", "two"))
                .withDirectory(Bytes.utf8("/usr")));
        Transcript output = new Transcript(process.stream());
        process.stream().write(Bytes.utf8("one\n"));
        assertThat(awaitExit()).hasToString("ended with status 3");
        runUntil(() -> output.text().endsWith("\n"));
        assertThat(output.text()).isEqualTo("one two /usr\n");
    }

    @Test
    void errorLinesAreOfferedBeforeTheExitAndTheLastOfThoseLeftAreKept() {
        ChildProcess process =
                start(shell("seq 20; echo mine >&2; printf unfinished").withMergedOutput());
        process.onErrorLine("mine"::equals);
        assertThat(awaitExit().succeeded()).isTrue();
        assertThat(process.lastLines().strip().split("\\s+"))
                .containsExactly("14", "15", "16", "17", "18", "19", "20", "unfinished");
    }

    @Test
    void killingEndsTheChildrenToo() {
        ChildProcess process = start(shell("sleep 100 & echo $!; wait"));
        Transcript output = new Transcript(process.stream());
        runUntil(() -> output.text().endsWith("\n"));
        process.kill();
        assertThat(awaitExit()).hasToString("was killed by SIGKILL");
        runUntil(() -> !isRunning(Long.parseLong(output.text().strip())));
    }

    @Test
    void aMissingProgramOrFolderIsRefusedByName() {
        assertThat(services.processes().exists("sh")).isTrue();
        assertThat(services.processes().exists("no-such-program")).isFalse();
        assertThatThrownBy(() -> start(Command.of(List.of("no-such-program"))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("'no-such-program'");
        assertThatThrownBy(() -> start(shell("true").withDirectory(Bytes.utf8("/no/such/folder"))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("/no/such/folder");
    }

    @Test
    void aShellsStatusStandsForASignalOnlyWhereThereIsOne() {
        assertThat(ExitStatus.ofShellStatus(137)).hasToString("was killed by SIGKILL");
        assertThat(ExitStatus.ofShellStatus(255)).hasToString("ended with status 255");
    }

    @Test
    void signalsHaveTheNamesThatTheShellGives() {
        List<Bytes> printed = new ArrayList<>();
        services.tools().ask(List.of("bash", "-c", "kill -l {1..31}"), Duration.ofMinutes(1), printed::add);
        runUntil(() -> !printed.isEmpty());
        // SIGIO and SIGPOLL are one signal.
        assertThat(printed.getFirst().toString().replace("IO", "POLL").lines().map(name -> "SIG" + name))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 31)
                        .mapToObj(ExitStatus::signalName)
                        .toList());
    }

    @Test
    void aWorkerAnswersInOrderOnTheLoopAndHoldsUpNoOtherWorker() {
        Thread loop = Thread.currentThread();
        List<String> answers = new ArrayList<>();
        Consumer<Object> answer =
                what -> answers.add(Thread.currentThread() == loop ? what.toString() : "off the loop");
        CountDownLatch other = new CountDownLatch(1);
        Worker worker = services.newWorker();
        worker.run(other::await, () -> answer.accept("first"), answer::accept);
        worker.call(() -> Files.size(Path.of("/no/such/file")), answer::accept, answer::accept);
        worker.call(() -> Thread.currentThread() == loop, answer::accept, answer::accept);
        services.newWorker().run(other::countDown, () -> {}, answer::accept);
        runUntil(() -> answers.size() == 3);
        assertThat(answers).containsExactly("first", "java.nio.file.NoSuchFileException: /no/such/file", "false");
    }
}
