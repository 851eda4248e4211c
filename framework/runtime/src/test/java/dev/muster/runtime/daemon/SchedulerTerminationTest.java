package dev.muster.runtime.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testkit.VirtualLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTerminationTest {
    private final VirtualLoop loop = new VirtualLoop();
    private final SchedulerTermination termination = new SchedulerTermination(loop);
    private final List<String> events = new ArrayList<>();

    private void play(String steps) {
        for (String step : steps.split(" ", -1)) {
            switch (step) {
                case "signal" -> termination.signalled(() -> events.add("daemon ends"));
                case "word" -> termination.expected(Duration.ofSeconds(28));
                case "exit" -> termination.whenSettled(() -> events.add("exit"));
                case "wait" -> loop.advance(Duration.ofMinutes(1));
                default ->
                    termination.terminate(
                            Duration.ofSeconds(Long.parseLong(step)),
                            () -> events.add("SIGTERM"),
                            left -> events.add("left " + left.toSeconds()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"signal word 30", "word signal 30", "word 30 signal", "signal signal word 30", "signal 1 word"})
    void ranksThatSlurmHasSignalledGetNoSecondSignal(String order) {
        play(order + " wait");
        assertThat(events).containsExactly("left 28");
    }

    @Test
    void aSignalToTheHeadAloneIsPassedOn() {
        play("word 30 wait");
        assertThat(events).containsExactly("SIGTERM");
    }

    @Test
    void anExitWaitsUntilTheHeadKnowsWhy() {
        play("signal exit");
        assertThat(events).isEmpty();
        play("word");
        assertThat(events).containsExactly("exit");
    }

    @Test
    void aSignalToOneNodeEndsItsDaemonBeforeAnyExitCounts() {
        play("signal exit wait 2");
        assertThat(events).containsExactly("daemon ends", "exit", "SIGTERM");
    }

    @Test
    void aSecondCtrlCStillSkipsTheGrace() {
        play("signal word 30 0");
        assertThat(events).containsExactly("left 28", "left 0");
    }
}
