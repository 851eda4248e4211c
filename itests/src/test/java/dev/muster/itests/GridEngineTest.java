package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Grid Engine, on a cluster of its own: its daemons would disturb the tests that expect empty hosts. */
class GridEngineTest {
    private static final String TOOLS = Muster.ROOT + "/itests/tools/";
    private static final Muster OUTSIDE =
            Muster.local().env("TESTCLUSTER", "sge" + ProcessHandle.current().pid());

    /** Each rank says whether it descends from Grid Engine's shepherd or from sshd. */
    private static final String WHERE = """
            cat >where <<'END'
            p=$$
            until [ $p -le 1 ] || grep -E '^(sge_shepherd|sshd)' /proc/$p/comm; do p=$(($(ps -o ppid= $p))); done
            END
            """;

    private static boolean started;

    @TempDir
    Path folder;

    @BeforeAll
    static void startGridEngine() {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        Needs.file("/usr/lib/gridengine/sge_qmaster");
        started = true;
        OUTSIDE.under(TOOLS + "testcluster", "up", "2").shell("").success();
        OUTSIDE.under(TOOLS + "testgridengine", "up").shell("").success();
    }

    @AfterAll
    static void stopGridEngine() {
        if (started) {
            OUTSIDE.under(TOOLS + "testcluster", "down").shell("").success();
        }
    }

    private List<String> job(String environment, String script) throws IOException {
        Files.writeString(folder.resolve("job"), "PATH=" + Muster.HOME + "/bin:$PATH\n" + WHERE + script);
        Run.Result result = OUTSIDE.under(TOOLS + "testgridengine", "run")
                .in(folder)
                .shell("qsub -sync y -cwd -v JAVA_HOME -j y -o out -pe " + environment + " 4 job");
        assertThat(result.status()).as(result + Run.read(folder.resolve("out"))).isZero();
        return Run.read(folder.resolve("out")).lines().toList();
    }

    @Test
    void daemonsAreTasksOfTheJobAndTheDeathOfOneIsAPlainStatus() throws IOException {
        List<String> lines = job("tight", """
                muster run sh where
                muster run --mca plm sge sh -c '[ $MUSTER_RANK = 3 ] && kill -KILL $PPID; exec sleep 60'
                echo status $?
                until $SGE_BINARY_PATH/qacct -j $JOB_ID 2>&1 | grep '^exit_status *[1-9]'; do sleep 0.1; done
                """);
        assertThat(lines.subList(0, 4)).containsOnly("sge_shepherd");
        assertThat(String.join("\n", lines))
                .contains("the daemon was lost", "\nstatus 125")
                .containsPattern("exit_status +125");
    }

    @Test
    void withControlSlavesOffSshStartsThem() throws IOException {
        assertThat(job("loose", "muster run sh where"))
                .containsExactlyInAnyOrder("sge_shepherd", "sge_shepherd", "sshd", "sshd");
    }
}
