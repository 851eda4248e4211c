package dev.muster.itests;

import static dev.muster.itests.support.TerminalUser.CTRL_C;
import static dev.muster.itests.support.TerminalUser.CTRL_Z;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.TerminalUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code muster dvm exec}, and the jobs of a command that knows of no DVM. */
class DvmExecTest {
    /** A job that waits for ever would otherwise start after some seconds, and pass. */
    private static final String NO_LIMIT_ON_WAITS = "--mca rmaps_base_slot_wait 3600";

    private static final String AWAIT = """
            await() { until eval "$1"; do sleep 0.05; done; }
            waiting() { muster ps --json | grep -q 'free slots'; }
            """;

    @TempDir
    Path folder;

    private Muster with(Muster muster) {
        return muster.in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    private Muster local() {
        return with(Muster.local());
    }

    private void write(String name, String script) throws IOException {
        Files.writeString(folder.resolve(name), script);
    }

    private String[] dvmFiles() {
        return folder.resolve("dvms").toFile().list();
    }

    @Test
    void theCommandHasWhatItsCallerHad() throws IOException {
        write("state", """
                cat; echo more >&7; umask; ulimit -Sa; ls /proc/self/fd; grep ^SigIgn /proc/self/status
                tr '\\0' '\\n' </proc/$$/environ | grep -av '^_=\\|^PATH=\\|^MUSTER_DVM=' | sort
                """);
        assertThat(local().shell("""
                                umask 327; ulimit -Ss 1024; ulimit -Sn 60; trap '' PIPE HUP
                                run() { echo in | env PS1=mine LC_ALL=POSIX JAVA_TOOL_OPTIONS=-bad ODD=$'\\xff' "$@" sh state 7>&1; }
                                plain=$(run) && inDvm=$(run muster dvm exec --) && diff <(echo "$plain") <(echo "$inDvm")""").success()).isEmpty();
    }

    @Test
    void theStatusIsAShellsAndTheDvmHasGoneByThen() {
        Run.Result result = local().shell("""
                muster dvm exec --mca dialect hydra -- sh -c 'command -v mpirun; exit 7'; echo $?
                muster dvm exec -- sh -c 'command -v mpirun; kill -KILL $$'; echo $?
                muster dvm exec -- no-such-command; echo $?
                muster dvm exec -- /etc/passwd; echo $?
                muster dvm exec --json -- echo ran; echo $?
                muster dvm exec ctest -j8; echo $?
                ls dvms""");
        assertThat(result.lines())
                .containsExactly(
                        Muster.HOME + "/mpi/hydra/bin/mpirun",
                        "7",
                        Muster.HOME + "/mpi/bin/mpirun",
                        "137",
                        "127",
                        "126",
                        "125",
                        "125",
                        "turn");
        assertThat(result.err())
                .contains("cannot find the command 'no-such-command'", "takes no --json", "then -- and a command");
    }

    @ParameterizedTest
    @CsvSource({"TERM, 5", "INT, 5", "KILL, 137"})
    void aSignalEndsTheDvmAndTheJobsInTheBackground(String signal, int status) throws IOException {
        write("suite", """
                trap 'exit 5' INT TERM
                cat dvms/*.lock; echo
                mpirun -n 1 sh -c 'echo $$; exec sleep 600' &
                wait""");
        try (Run run = local().start("dvm", "exec", "--", "sh", "suite")) {
            List<String> headAndRank = run.awaitLines(2);
            run.signal(signal);
            assertThat(run.finish().status()).isEqualTo(status);
            ProcFiles.awaitEnd(headAndRank);
            assertThat(dvmFiles()).containsExactly("turn");
        }
    }

    @Test
    void anInteractiveShellKeepsItsDvmThroughTheKeys() {
        TerminalUser.play(
                local(),
                "<muster dvm exec -- bash --norc --noediting +o history -i\n",
                "<mpirun -n 1 sh -c 'echo up $MUSTER_DVM; exec sleep 600'\n",
                ">up exec-",
                CTRL_Z,
                ">Stopped",
                "<kill %1; wait; sh -c 'echo next; exec sleep 600'\n",
                ">next",
                CTRL_C,
                "<muster dvm list; exit 9\n",
                ">DVM exec-",
                "<echo status $?\n",
                ">status 9",
                "<muster dvm exec -- sh -c 'echo up; exec sleep 600'\n",
                ">up",
                CTRL_C,
                "<echo status $?\n",
                ">status 130");
        assertThat(dvmFiles()).containsExactly("turn");
    }

    @Test
    void aJobIsLaidOutAsInAPlainRun() throws IOException {
        write("rank", """
                echo $MUSTER_RANK/$MUSTER_SIZE $OMPI_UNIVERSE_SIZE $OMPI_MCA_mpi_yield_when_idle \\
                  $(grep Cpus_allowed_list /proc/self/status) $(env | cut -d= -f1 | grep -vx MUSTER_DVM | sort)""");
        write("suite", """
                more=$(($(nproc) + 1))
                for options in '' '-n 1' "-n $more" "-n $more --nooversubscribe" \\
                    "-n $more --oversubscribe --bind-to core" "--mca dialect ompi -n $more" "--host localhost:$more"; do
                  muster run $options sh rank 2>&1 | sort
                done""");
        assertThat(local().shell("muster dvm exec -- sh suite").success())
                .isEqualTo(local().shell("sh suite").success());
    }

    @Test
    void jobsTakeTurnsInSilenceButNotWithTheirOwnRanks() throws IOException {
        write("parent", AWAIT + """
                echo parent; touch started; await waiting
                mpirun -n 2 echo nested
                echo '-n 2 echo in a batch' >jobs; muster run --batch jobs 2>/dev/null | grep -c 'in a batch'
                mpirun -n 1 sh -c 'echo $$ >orphan; exec sleep 600' 2>/dev/null &
                await '[ -s orphan ]'""");
        write("suite", AWAIT + """
                mpirun -n 1 sh parent &
                await '[ -e started ]'
                mpirun -n 3 --oversubscribe sh -c '[ -s orphan ] && ! kill -0 $(cat orphan) 2>/dev/null && echo queued'
                wait
                # Each end of this pipe waits for the other.
                export MUSTER_MCA_rmaps_base_slot_wait=0.1
                mpirun -n 2 head -c 9000000 /dev/zero | mpirun -n 2 --stdin 0 wc -c | sort""");
        Run.Result result =
                with(Cluster.head()).shell("muster dvm exec --host head:2 " + NO_LIMIT_ON_WAITS + " -- sh suite");
        assertThat(result.status()).isZero();
        assertThat(result.lines())
                .containsExactly("parent", "nested", "nested", "2", "queued", "queued", "queued", "0", "18000000");
        assertThat(result.err().lines()).singleElement().asString().contains("processes that ranks left running");
    }

    @Test
    void theEndTellsOfJobsThatWereKilledAfterAWaitOrLeftRunning() throws IOException {
        write("suite", AWAIT + """
                mpirun -n 1 sh -c 'touch started; exec sleep 600' 2>/dev/null &
                await '[ -e started ]'
                mpirun -n 1 true 2>/dev/null &
                await waiting
                sleep 1; kill $!; wait $!; exit 0""");
        Run.Result result =
                with(Cluster.head()).shell("muster dvm exec --host head:1 " + NO_LIMIT_ON_WAITS + " -- sh suite");
        assertThat(result.status()).isZero();
        assertThat(result.err())
                .contains("1 job was killed after waiting", "rmaps_base_slot_wait 0", "ended with 1 job still running");
    }

    @Test
    void libpmixsProcessAddsNothingToTheErrors() {
        Run.Result result = local().shell("muster dvm exec -- mpirun " + Mpi.QUICK + " -n 2 " + Mpi.OMPI4.check());
        assertThat(result.success()).startsWith("ok size=2");
    }

    @Test
    void aRankOnAnotherHostRunsAJobOfItsOwn() {
        assertThat(with(Cluster.head())
                        .shell("muster dvm exec --host node1:1 -- mpirun mpirun -n 1 hostname")
                        .successLines())
                .containsExactly("node1");
        Cluster.awaitNothingLeft("head", "node1");
    }
}
