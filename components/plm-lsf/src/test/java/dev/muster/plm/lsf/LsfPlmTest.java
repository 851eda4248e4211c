package dev.muster.plm.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.testkit.PlmContract;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A script stands in for blaunch as its manual has it: like rsh, it gives its joined words and its streams to a shell. */
class LsfPlmTest extends PlmContract {
    private static final String BLAUNCH = """
            #!/bin/sh
            [ "$LSB_JOBID" ] && [ "$1" = localhost ] || exit 255
            shift
            exec /bin/sh -c "$*"
            """;

    private final TestNode head = machine().node();
    private @Nullable String user;

    @BeforeEach
    void installBlaunch() throws IOException {
        assertThat(Files.writeString(file("blaunch"), BLAUNCH).toFile().setExecutable(true))
                .isTrue();
        head.withVariable("PATH", "/usr/bin:/bin")
                .withVariable("LSF_BINDIR", String.valueOf(folder))
                .withVariable("LSB_JOBID", "7")
                .withVariable("USER", "ann");
    }

    @Override
    protected Plm component() {
        return new LsfPlm();
    }

    @Override
    protected Target target(int index) {
        return new Target(index, "localhost", index == 1 ? "ann" : user);
    }

    @Test
    void onlyTheJobsOwnUserIsServed() throws IOException {
        user = "bob";
        start(2, "echo \"$GREETING\"; cat");
        runUntil(() -> greetings.containsKey(1) && endings.containsKey(2));
        assertThat(endings.get(2)).contains("bob", "--mca plm ssh");
    }

    @Test
    void theHeadsGpusStayBehind() throws IOException {
        head.withVariable("CUDA_VISIBLE_DEVICES", "3");
        start(1, "echo $LSB_JOBID ${CUDA_VISIBLE_DEVICES-none} >" + file("seen") + "; cat");
        assertThat(awaitFile("seen")).isEqualTo("7 none\n");
    }

    @Test
    void declinesWithoutBlaunch() throws IOException {
        assertThat(component().declines(head)).isEmpty();
        Files.delete(file("blaunch"));
        assertThat(component().declines(head).orElseThrow()).contains("no program 'blaunch'");
    }
}
