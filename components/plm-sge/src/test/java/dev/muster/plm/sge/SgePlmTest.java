package dev.muster.plm.sge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.plm.Plm;
import dev.muster.testkit.PlmContract;
import dev.muster.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A script stands in for qrsh, and notes its task's status. GridEngineTest uses the real one. */
class SgePlmTest extends PlmContract {
    private static final String QRSH = """
            #!/bin/sh
            [ "$1 $2 $3" = "-inherit -noshell localhost" ] || exit 2
            shift 3
            cd "${0%/*}"
            rm busy 2>/dev/null && { echo "error: execution daemon on host didn't accept task" >&2; exit 1; }
            "$@"
            set -- $?
            echo $1 >status
            exit $1
            """;

    private final TestNode head = machine().node();

    @BeforeEach
    void installQrsh() throws IOException {
        assertThat(Files.writeString(file("qrsh"), QRSH).toFile().setExecutable(true))
                .isTrue();
        head.withVariable("PATH", "/usr/bin:/bin")
                .withVariable("SGE_BINARY_PATH", String.valueOf(folder))
                .withVariable("JOB_ID", "7");
    }

    @Override
    protected Plm component() {
        return new SgePlm();
    }

    /** Killing the daemon would make Grid Engine delete the job. */
    @Test
    @Override
    public void closingDoesNotWaitForEver() throws IOException {
        start(1, "echo \"$GREETING\"; echo $$ >pid; exec sleep 100");
        long pid = Long.parseLong(awaitFile("pid").strip());
        closeStarter();
        assertThat(isRunning(pid)).isTrue();
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        assertThat(awaitFile("status")).isEqualTo("125\n");
    }

    @Test
    void anAbandonedDaemonEndsWithItsInputAndNotByASignal() throws IOException {
        var opened = start(1, "echo up >up; cat >/dev/null");
        awaitFile("up");
        String _ = opened.abandon(1);
        assertThat(awaitFile("status")).isEqualTo("0\n");
    }

    @Test
    void aDaemonIgnoresWarningsAndItsDeathIsAPlainStatus() throws IOException {
        start(1, "kill -USR1 $$ $PPID; kill -USR2 $$ $PPID; kill -KILL $$");
        runUntil(() -> endings.containsKey(1));
        assertThat(endings.get(1)).contains("qrsh ended with status 125", "died of signal 9");
    }

    @Test
    void aTaskIsOfferedAgainWhileItsSlotIsTaken() throws IOException {
        Files.createFile(file("busy"));
        start(1, "echo \"$GREETING\"; cat");
        runUntil(() -> greetings.containsKey(1));
        assertThat(file("busy")).doesNotExist();
    }

    @Test
    void declinesWithControlSlavesOffWithoutQrshOrForTheUsersAgent() throws IOException {
        assertThat(component().declines(head).orElseThrow()).contains("control_slaves");
        head.withVariable("SGE_RSH_COMMAND", "builtin");
        assertThat(component().declines(head)).isEmpty();
        Files.delete(file("qrsh"));
        head.withVariable("PATH", String.valueOf(folder));
        assertThat(component().declines(head).orElseThrow()).contains("no program 'qrsh'");
        head.withParameter("plm_ssh_agent", "rsh");
        assertThat(component().declines(head).orElseThrow()).contains("plm_ssh_agent");
    }
}
