package dev.muster.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A command that a process has left with its guardian. */
class StartIfKilledTest extends EdgeContract {
    @TempDir
    Path folder;

    /** Takes a folder and a way to end. The command reports its own variables and its parent's arguments. */
    public static final class LeavingProcess {
        private LeavingProcess() {}

        public static void main(String[] arguments) {
            LocalMachine machine = new LocalMachine();
            String script = "cat /proc/$PPID/cmdline >arguments; env >variables; touch done";
            Command command = Command.of(List.of("sh", "-c", script))
                    .withDirectory(Bytes.utf8(arguments[0]))
                    .withEnvironment(
                            machine.node().environment().set("ODD.NAME", "odd").set("TOKEN", "it's private"));
            Runnable _ = Services.of(machine.node()).processes().startIfKilled(command, Duration.ofMinutes(1));
            if (arguments[1].equals("close")) {
                machine.close();
            }
            Runtime.getRuntime().halt(0);
        }
    }

    private void leaveCommandAnd(String ending) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LeavingProcess.class.getName(),
                        folder.toString(),
                        ending)
                .redirectErrorStream(true)
                .start();
        List<String> printed = process.inputReader().lines().toList();
        assertThat(process.waitFor()).as("%s", printed).isZero();
        runUntil(() -> Files.exists(folder.resolve("done")));
    }

    @Test
    void itsVariablesAreInNoCommandLine() throws IOException, InterruptedException {
        leaveCommandAnd("halt");
        assertThat(folder.resolve("variables"))
                .content()
                .contains("TOKEN=it's private")
                .doesNotContain("GUARDIAN");
        assertThat(folder.resolve("arguments")).content().contains("timeout").doesNotContain("TOKEN");
    }

    /** That is how Muster ends after an internal error. */
    @Test
    void itRunsIfTheProcessEndsWithoutTakingItBack() throws IOException, InterruptedException {
        leaveCommandAnd("close");
        assertThat(folder.resolve("variables")).content().contains("TOKEN=");
    }
}
