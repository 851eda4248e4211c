package dev.muster.runtime.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.stacks.shared.LinuxProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackSampleTest {
    private static final StackRequest FOLDED =
            new StackRequest(3, Duration.ZERO, Duration.ofSeconds(1), false, false, "", false);
    private static final StackRequest FULL =
            new StackRequest(3, Duration.ZERO, Duration.ofSeconds(1), true, true, "", false);

    /** A function in capitals is a call of MPI. */
    private static ThreadStack stack(String functions) {
        List<String> names = List.of(functions.split(" ", -1));
        int entry =
                (int) names.stream().takeWhile(name -> !name.matches("[A-Z]+")).count();
        return new ThreadStack(
                        names.stream().map(name -> StackFrame.of(name, "", 0)).toList())
                .communicatingFrom(entry);
    }

    private static StackSample sample(StackRequest request, int pid, boolean usesCpu, String... threads) {
        RankProgram process = new LinuxProcess(
                pid,
                "",
                RankProgram.State.RUNNING,
                usesCpu ? Set.of(pid) : Set.of(),
                "",
                "",
                0,
                List.of(),
                List.of(),
                Set.of(),
                0);
        return StackSample.of(
                process,
                Stacks.NATIVE,
                Stream.of(threads).map(StackSampleTest::stack).toList(),
                List.of(),
                request);
    }

    private static Motion motion(StackSample... samples) {
        return StackSample.conclude(List.of(samples)).threads().getFirst().motion();
    }

    @ParameterizedTest
    @CsvSource({
        "main RECV poll, main RECV yield, true, STUCK",
        "main read, main read, false, STUCK",
        "main solve, main solve, true, BUSY",
        "main solve, main RECV, true, MOVING",
        "main SEND poll, main RECV poll, true, MOVING"
    })
    void samplesTellHowARankMovesWhetherItsFramesAreFoldedOrNot(
            String first, String second, boolean usesCpu, Motion expected) {
        for (StackRequest request : List.of(FOLDED, FULL)) {
            assertThat(motion(sample(request, 1, usesCpu, first), sample(request, 1, usesCpu, second)))
                    .isEqualTo(expected);
        }
    }

    @Test
    void aScriptThatRunsOneProgramAfterAnotherMoves() {
        assertThat(motion(sample(FOLDED, 1, false, "sleep"), sample(FOLDED, 2, false, "sleep")))
                .isEqualTo(Motion.MOVING);
        assertThat(motion(sample(FOLDED, 1, false, "sleep"))).isEqualTo(Motion.UNKNOWN);
    }

    @Test
    void theThreadThatCallsMpiIsShownInPlaceOfAMainThreadThatWaitsForIt() {
        assertThat(sample(FOLDED, 1, true, "main join", "PROGRESS poll", "work RECV poll")
                        .stacks()
                        .keySet())
                .hasToString("[[work, RECV]]");
        assertThat(sample(FOLDED, 1, true, "main join", "PROGRESS poll")
                        .stacks()
                        .keySet())
                .hasToString("[[main, join]]");
    }

    @Test
    void aLoopOverSeveralLinesIsBusyAndAScriptThatSleepsOnAnotherLineMoves() {
        BiFunction<Integer, Boolean, StackSample> onLine = (line, running) -> new StackSample(
                1, Stacks.NATIVE, Map.of(List.of(StackFrame.of("spin", "a.c", line)), running), List.of());
        assertThat(motion(onLine.apply(11, true), onLine.apply(12, true))).isEqualTo(Motion.BUSY);
        assertThat(motion(onLine.apply(11, false), onLine.apply(12, false))).isEqualTo(Motion.MOVING);
    }

    @Test
    void anOpenMpTeamIsShownWithoutOtherThreadsAndEachHasItsOwnState() {
        RankProgram process = new LinuxProcess(
                1, "", RankProgram.State.SLEEPING, Set.of(2), "", "", 0, List.of(), List.of(), Set.of(), 0);
        StackFrame runtime = StackFrame.of("", "libgomp.so.1", 0);
        List<ThreadStack> threads = List.of(
                new ThreadStack(List.of(StackFrame.of("main", "a.c", 4), runtime), 1),
                new ThreadStack(List.of(runtime, StackFrame.of("converge", "a.c", 3)), 2),
                new ThreadStack(List.of(runtime, StackFrame.of("syscall", "libc.so.6", 0)), 3),
                new ThreadStack(List.of(StackFrame.of("progress", "libpmix.so.2", 0)), 4));
        assertThat(StackSample.of(process, Stacks.NATIVE, threads, List.of(), FOLDED)
                        .stacks())
                .hasToString("{[main (a.c:4), ?? (libgomp.so.1)]=false, [?? (libgomp.so.1), converge (a.c:3)]=true}");
    }

    @Test
    void aDeepRecursionKeepsBothEnds() {
        assertThat(sample(FOLDED, 1, true, "main " + "again ".repeat(1000) + "leaf")
                        .stacks()
                        .keySet()
                        .iterator()
                        .next())
                .hasSize(129)
                .map(StackFrame::function)
                .startsWith("main")
                .containsOnlyOnce("...")
                .endsWith("leaf");
    }
}
