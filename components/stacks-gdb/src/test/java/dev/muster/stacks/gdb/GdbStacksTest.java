package dev.muster.stacks.gdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.stacks.shared.LinuxProcess;
import dev.muster.testkit.StacksContract;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GdbStacksTest extends StacksContract {
    @Override
    protected Stacks component() {
        return new GdbStacks();
    }

    @Override
    protected List<String> echoingCommand() {
        return List.of("sh", "-c", "echo; while read -r line; do echo $line; done");
    }

    @Override
    protected String waitingFunction() {
        return "read";
    }

    @Test
    void theMainThreadComesFirstAndCppNamesStayWhole() {
        RankProgram process = new LinuxProcess(
                7, "/app", RankProgram.State.SLEEPING, Set.of(), "", "", 0, List.of(), List.of(), Set.of(), 0);
        List<ThreadStack> stacks = new GdbStacks().parse("""
                Thread 2 (Thread 0x7f (LWP 70) "app"):
                #0  0x00007f01 in epoll_wait () from /lib/libc.so.6

                Thread 1 (Thread 0x7e (LWP 7) "app"):
                #0  0x00007f02 in ?? () from /lib/libmpi.so.40
                #1  Grid::operator() (this=..., n=...) at src/grid.h:12
                #2  0x00000003 in solve(int, char const*) ()
                """, process);
        assertThat(stacks.getFirst().frames())
                .map(StackFrame::toString)
                .containsExactly("solve(int, char const*) (app)", "Grid::operator() (grid.h:12)", "?? (libmpi.so.40)");
        assertThat(stacks.getFirst().isCommunicating()).isTrue();
    }
}
