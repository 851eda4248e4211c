package dev.muster.plm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.services.Command;
import dev.muster.testkit.PlmContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The launcher is a script. Unless a test has another, it returns at once and carries no stream. */
class FileBriefedDaemonTest extends PlmContract {
    private String launcher = "setsid -f \"$@\" </dev/null >/dev/null 2>&1";
    private int concurrency = 10;
    private Path shared;

    @BeforeEach
    void makeTheSharedFolder() throws IOException {
        shared = Files.createDirectory(file("it's shared"));
    }

    @Override
    protected Plm component() {
        return (node, command, listener) -> CommandStarter.builder(node, command, listener)
                .withoutInput(shared)
                .concurrency(concurrency)
                .build((_, daemon) -> {
                    List<String> words = new ArrayList<>(List.of("sh", "-c", launcher, folder.toString()));
                    words.addAll(daemon);
                    return Command.of(words);
                });
    }

    @Test
    void theDaemonsStatusCountsAndNotTheLaunchers() throws IOException {
        launcher = "\"$@\"; true";
        start(2, "printf 'half a line'; [ $1 = 1 ] && exit 3; kill -KILL $$");
        runUntil(() -> endings.size() == 2);
        assertThat(endings.get(1)).isEqualTo("the daemon ended with status 3\n  half a line");
        assertThat(endings.get(2)).startsWith("the daemon was killed by SIGKILL");
    }

    @Test
    void aLauncherThatFailsIsReportedWithAllThatItPrintedAndLeavesNoBriefing() throws IOException {
        launcher = "echo 'no such node'; echo 'giving up' >&2; exit 2";
        start(1, "");
        runUntil(() -> !endings.isEmpty());
        assertThat(endings).containsEntry(1, "sh ended with status 2\n  no such node\n  giving up");
        runUntil(() -> shared.toFile().listFiles()[0].list().length == 0);
        closeStarter();
        assertThat(shared).isEmptyDirectory();
    }

    @Test
    void aDaemonThatIsUpOutlivesItsLauncher() throws IOException {
        launcher = "setsid -f \"$@\"; cd \"$0\"; until [ -e go ]; do sleep 0.02; done; echo $$ >launcher; exit 255";
        Starter starter = start(1, "echo up >up; until [ -e end ]; do sleep 0.02; done; exit 4");
        awaitFile("up");
        starter.cameUp(1);
        Files.createFile(file("go"));
        long pid = Long.parseLong(awaitFile("launcher").strip());
        runUntil(() -> ProcessHandle.of(pid).isEmpty());
        Files.createFile(file("end"));
        runUntil(() -> !endings.isEmpty());
        assertThat(endings).containsEntry(1, "the daemon ended with status 4");
    }

    @Test
    void aDaemonThatComesUpMakesRoomThoughItsGreetingIsNotSeen() throws IOException {
        concurrency = 1;
        Starter starter = start(2, "echo up >up$1; cat >/dev/null");
        awaitFile("up1");
        assertThat(attempts).containsOnlyKeys(1);
        starter.cameUp(1);
        assertThat(awaitFile("up2")).isEqualTo("up\n");
    }

    @Test
    void anAbandonedDaemonSeesItsInputEndAndTheOthersDoNot() throws IOException {
        Starter starter = start(2, "echo up >up$1; cat >/dev/null; echo over >over$1");
        awaitFile("up1");
        awaitFile("up2");
        String _ = starter.abandon(2);
        awaitFile("over2");
        assertThat(file("over1")).doesNotExist();
    }

    @Test
    void aFolderThatIsMissingFailsEachDaemonBeforeItsLauncherRuns() throws IOException {
        launcher = "touch \"$0/ran\"";
        shared = file("missing");
        start(2, "");
        runUntil(() -> endings.size() == 2);
        assertThat(endings.values()).allMatch(how -> how.contains("cannot write the daemon's briefing in " + shared));
        assertThat(file("ran")).doesNotExist();
    }
}
