package dev.muster.stacks.elfutils;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.stacks.RankProgram;
import dev.muster.stacks.StackFrame;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.ThreadStack;
import dev.muster.stacks.shared.LinuxProcess;
import dev.muster.testkit.StacksContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ElfutilsStacksTest extends StacksContract {
    @TempDir
    Path folder;

    @Override
    protected Stacks component() {
        return new ElfutilsStacks();
    }

    @Override
    protected List<String> echoingCommand() {
        return List.of("sh", "-c", "echo; while read -r line; do echo $line; done");
    }

    @Override
    protected String waitingFunction() {
        return "read";
    }

    private void standIn(String script) throws IOException {
        Path program = Files.writeString(folder.resolve("eu-stack"), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        machine().node().withParameter(ElfutilsStacks.PROGRAM.name(), program.toString());
    }

    private static RankProgram underYama(int scope) {
        return new LinuxProcess(
                7, "/app", RankProgram.State.SLEEPING, Set.of(), "", "", 0, List.of(), List.of(), Set.of(), scope);
    }

    @Test
    void namesWithSpacesInlinedCallsAndSourcesAreRead() {
        List<ThreadStack> stacks = new ElfutilsStacks().parse("""
                PID 7 - process
                TID 5:
                #0  0x00007f0000000001 - /lib/libc.so.6
                TID 7:
                #0  0x00007f0000000001 - [vdso: 7]
                #1  0x00007f0000000002 pause@@GLIBC_2.2.5 - /lib/libc.so.6
                #2  0x0000000000000003 operator-
                    /my - dir/grid.h:12:5
                #3  0x0000000000000003 Grid::step(int, char const*) - /my - dir/app
                    grid.cpp:40
                """, underYama(0));
        assertThat(stacks).hasSize(2);
        assertThat(stacks.getFirst().frames())
                .map(StackFrame::toString)
                .containsExactly(
                        "Grid::step(int, char const*) (grid.cpp:40)",
                        "operator- (grid.h:12)",
                        "pause (libc.so.6)",
                        "?? ([vdso])");
    }

    @ParameterizedTest
    @CsvSource({"0, --cap-add SYS_PTRACE", "1, PR_SET_PTRACER", "2, ptrace_scope=0", "3, reboot"})
    void aForbiddenAttachHasItsRemedy(int scope, String remedy) throws IOException {
        standIn("echo 'eu-stack: dwfl_thread_getframes tid 7: Operation not permitted' >&2; exit 2");
        assertThatThrownBy(() -> read(underYama(scope))).hasMessageContainingAll("forbids attaching", remedy);
    }

    @Test
    void aRankThatAKilledToolHasLeftStoppedGoesOn() throws IOException {
        Process rank = start(echoingCommand());
        standIn("kill -s STOP " + rank.pid() + "; echo lost " + rank.pid() + " >&2; kill -s KILL $$");
        assertThatThrownBy(() -> read(lookAt(rank))).hasMessageContainingAll("killed by SIGKILL", "lost N");
        requireRunning(rank);
    }
}
