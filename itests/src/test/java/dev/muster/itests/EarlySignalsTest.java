package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A signal at any moment of start-up gives its status, prints no trace, and leaves nothing behind. */
class EarlySignalsTest {
    /**
     * Starts the command with "&", which leaves SIGINT and SIGQUIT ignored, and signals it a little later each time. The
     * delays only spread the tries: every moment has the same right outcome. A lost signal shows as status 0.
     */
    private static final String TRIES = """
            ulimit -c 0
            for ms in $DELAYS; do
              $COMMAND 2>>errors &
              until [[ /proc/$!/exe -ef $JAVA || (/proc/$!/exe -ef $CLIENT && -S /proc/$!/fd/3) || ! -e /proc/$! ]]; do :; done
              sleep "${ms}e-3"
              for signal in $SIGNALS; do kill -$signal $!; done
              wait $!; echo $?
            done 2>/dev/null
            cat errors >&2""";

    private static final String MANY = "0 5 10 14 18 22 26 30 35 40 50 60 80 110";
    private static final String FEW = "10 20 30 45 70";

    @TempDir
    Path folder;

    private Muster head() {
        return Cluster.head()
                .in(folder)
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("JAVA", System.getProperty("java.home") + "/bin/java")
                .env(
                        "CLIENT",
                        Muster.HOME + "/lib/cache/muster-client-"
                                + System.getProperty("os.arch").replace("amd64", "x86_64"))
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("TMPDIR", folder);
    }

    private static List<String> statuses(Muster muster, String command, String signals, String delays) {
        Run.Result result = muster.env("COMMAND", command)
                .env("SIGNALS", signals)
                .env("DELAYS", delays)
                .shell(TRIES);
        assertThat(result.out()).hasLineCount(delays.split(" ", -1).length);
        assertThat(result.err().lines()).allMatch(line -> line.startsWith("muster: "));
        assertThat(result.err()).doesNotContain("internal error", "Exception");
        return result.lines();
    }

    private void awaitNothingLeft() {
        Cluster.awaitNothingLeft("head");
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("muster-"));
    }

    @ParameterizedTest
    @CsvSource({"INT,130", "TERM,143", "HUP,129", "QUIT,131", "KILL,137"})
    void aPlainRunEnds(String signal, String status) {
        assertThat(statuses(head(), "muster run -n 2 sleep 30", signal, MANY)).containsOnly(status);
        awaitNothingLeft();
    }

    /** Such a signal ends Muster while Java starts, is dropped until the ranks run, and then ends them. */
    @ParameterizedTest
    @CsvSource({"USR1,138", "USR2,140"})
    void aUserSignalIsNoError(String signal, String status) {
        assertThat(statuses(head(), "muster run -n 1 sleep 30", signal + " TERM", FEW))
                .isSubsetOf(status, "143");
        awaitNothingLeft();
    }

    @Test
    void theClientsOfADvmEnd() {
        head().shell("echo sleep 30 >jobs; muster dvm start").success();
        try {
            for (String command : List.of(
                    "muster run --dvm default sleep 30",
                    "env MUSTER_JAVA_CLIENT=1 muster run --dvm default sleep 30",
                    "muster run --dvm default --batch jobs")) {
                assertThat(statuses(head(), command, "INT", MANY)).containsOnly("130");
                assertThat(statuses(head(), command, "TERM", FEW)).containsOnly("143");
                assertThat(statuses(head(), command, "QUIT", FEW)).containsOnly("131");
            }
        } finally {
            head().run("dvm", "stop").success();
        }
        awaitNothingLeft();
    }

    /** Without the start-up cache, as with plug-ins, Felix needs a folder before anything else has begun. */
    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    void theFirstFolderIsRemoved(String signal) {
        Muster copy = head().copiedTo(folder.resolve("copy"));
        assertThat(copy.env("SIGNAL", signal).shell("""
                rm -r copy/lib/cache
                muster run -n 2 sleep 30 &
                until compgen -G "/dev/shm/muster-*-$!-*" >/dev/null || [[ ! -e /proc/$! ]]; do :; done
                kill -$SIGNAL $!; wait $!; kill -l $?""").lines()).containsExactly(signal);
        awaitNothingLeft();
    }

    @Test
    void signalsAreHandledWithoutTheCompiledStub() {
        Muster copy = head().copiedTo(folder.resolve("copy"));
        try (Run run = copy.startShell("""
                rm copy/lib/cache/*.so
                exec muster run -n 1 bash -c 'trap "echo got" USR1; echo up; while :; do sleep 0.05; done'""")) {
            for (int lines = 1; lines <= 2; lines++) {
                run.awaitLines(lines);
                run.signal("USR1");
            }
            assertThat(run.awaitLines(3)).containsExactly("up", "got", "got");
            run.signal("INT");
            assertThat(run.finish())
                    .matches(end -> end.status() == 130 && end.err().contains("ended by SIGINT"));
        }
    }
}
