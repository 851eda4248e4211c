package dev.muster.plm.pbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.testkit.PlmContract;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A script stands in for pbsdsh as OpenPBS and Torque have it: no shell reads the words, the task has no input, its output
 * goes to the job's files, and the status is 0 whatever the task does.
 */
class PbsPlmTest extends PlmContract {
    private static final String PBSDSH = """
            #!/bin/sh
            [ "$PBS_ENVIRONMENT" ] && [ "$1 $3" = "-n --" ] || exit 1
            export PBS_VNODENUM=$2
            shift 3
            "$@" </dev/null >>"${0%/*}/job-output" 2>&1 || echo "pbsdsh: task exit status $?"
            """;

    private final TestNode head = machine().node();

    @BeforeEach
    void installPbsdsh() throws IOException {
        assertThat(Files.writeString(file("pbsdsh"), PBSDSH).toFile().setExecutable(true))
                .isTrue();
        Files.writeString(file("7.server"), "n0\nn0\nN1\nn2\nn1\nn3\n");
        head.withVariable("PATH", folder + ":/usr/bin:/bin")
                .withVariable("HOME", String.valueOf(folder))
                .withVariable("PBS_NODEFILE", file("7.server").toString())
                .withVariable("PBS_ENVIRONMENT", "PBS_BATCH")
                .withVariable("PBS_JOBID", "7.server");
    }

    @Override
    protected Plm component() {
        return new PbsPlm();
    }

    @Override
    protected Target target(int index) {
        return new Target(index, "n" + index, null);
    }

    @Test
    void aHostGoesByItsFirstLineAndOneWithoutALineIsRefused() throws IOException {
        start(4, "echo $PBS_VNODENUM >line$1; cat");
        assertThat(awaitFile("line1") + awaitFile("line2") + awaitFile("line3")).isEqualTo("2\n3\n5\n");
        assertThat(endings.get(4)).contains("PBS_NODEFILE has no line 'n4'");
    }

    @Test
    void withTheUsersOwnNodeFileNoDaemonRunsOnAnotherHost() throws IOException {
        head.withVariable(
                "PBS_NODEFILE", Files.writeString(file("mine"), "n1\nn2\n").toString());
        assertThat(Files.writeString(file("uname"), "#!/bin/sh\necho N2.example\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        start(2, "echo up >up$1; cat");
        awaitFile("up2");
        runUntil(() -> endings.containsKey(1));
        assertThat(file("up1")).doesNotExist();
        assertThat(endings.get(1)).contains("task exit status 125");
        assertThat(awaitFile("job-output")).contains("n2.example is not n1");
    }

    @Test
    void declinesWithoutPbsdsh() throws IOException {
        assertThat(component().declines(head)).isEmpty();
        Files.delete(file("pbsdsh"));
        head.withVariable("PATH", String.valueOf(folder)).withVariable("PBS_EXEC", String.valueOf(folder));
        assertThat(component().declines(head).orElseThrow()).contains("no program 'pbsdsh'");
    }
}
