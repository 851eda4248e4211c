package dev.muster.stacks.proc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.stacks.Stacks;
import dev.muster.testkit.StacksContract;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcStacksTest extends StacksContract {
    @Override
    protected Stacks component() {
        return new ProcStacks();
    }

    @Override
    protected List<String> echoingCommand() {
        return List.of("sh", "-c", "echo; while read -r line; do echo $line; done");
    }

    @Override
    protected String waitingFunction() {
        return "[sleeping";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(echo; exec sleep 60); true",
                "(echo; exec sleep 60) | cat",
                "timeout 60 sh -c 'echo; exec sleep 60'; true",
                "setsid -w bash -c '(echo; exec sleep 60) & wait'; true"
            })
    void theProgramBehindWrappersIsShown(String script) throws IOException {
        Process wrapper = start(List.of("sh", "-c", script));
        runUntil(() -> lookAt(wrapper).executable().endsWith("/sleep"));
        assertThat(read(lookAt(wrapper)).getFirst().frames().getFirst()).hasToString("sleep");
        wrapper.descendants().forEach(ProcessHandle::destroyForcibly);
    }
}
