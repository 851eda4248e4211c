package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Client;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MUSTER_DVM and both clients, with a DVM on this machine. A rank's parent tells where its job ran. */
class DvmClientsTest {
    private static final String WHERE = "[ $PPID = $HEAD ] && echo in-dvm || echo plain";
    private static final String WITHOUT = "muster: running without the DVM 'warm' of MUSTER_DVM: ";

    @TempDir
    static Path shared;

    private static String head = "";

    @TempDir
    Path folder;

    private static Muster owner() {
        return Muster.local().in(shared).env("MUSTER_DVM_DIR", shared.resolve("dvms"));
    }

    private Muster muster(Client client) {
        return client.of(owner().in(folder))
                .env("PATH", Muster.HOME + "/mpi/bin:" + Muster.HOME + "/bin:/usr/bin:/bin")
                .env("MPI", Muster.HOME + "/mpi")
                .env("MUSTER_DVM", "warm")
                .env("HEAD", head)
                .env("WHERE", WHERE);
    }

    private static String start(String name) {
        return owner().shell("muster dvm start -H localhost:2 --name " + name + " && muster dvm list --name " + name)
                .success()
                .replaceAll("(?s).*\\(pid (\\d+)\\).*", "$1");
    }

    @BeforeAll
    static void start() {
        head = start("warm");
    }

    @AfterAll
    static void stop() {
        owner().run("dvm", "stop", "--name", "warm").success();
    }

    @ParameterizedTest
    @EnumSource
    void theVariableSendsEveryCommandThereAndAnOptionWins(Client client) {
        String script = """
                mpirun -n 1 sh -c "$WHERE"
                $MPI/hydra/bin/mpiexec -genv A b -np 1 sh -c "$WHERE"
                MUSTER_DVM=gone muster run -n 1 --timeout 100 --dvm warm sh -c "$WHERE"
                MUSTER_DVM= mpirun -n 1 sh -c "$WHERE" --dvm warm
                MUSTER_DVM=gone MUSTER_JOB=1 mpirun -n 1 sh -c "$WHERE"
                exec mpirun -n 1 sh -c 'cat /proc/$0/comm' $$""";
        assertThat(muster(client).shell(script).successLines())
                .satisfies(
                        lines -> assertThat(lines.getLast()).startsWith(client == Client.C ? "muster-client" : "java"))
                .hasSize(6)
                .startsWith("in-dvm", "in-dvm", "in-dvm", "plain", "plain");
    }

    @Test
    void whatIsNoJobForThatDvmIsLeftToJava() {
        Muster muster = muster(Client.C);
        assertThat(muster.shell("mpirun --version; MUSTER_DVM=gone mpirun --version")
                        .successLines())
                .hasSize(2)
                .allMatch(line -> line.startsWith("muster "));
        assertThat(muster.shell("mpirun --nonsense true").failure(125)).startsWith("muster: there is no option");
        assertThat(muster.shell("MUSTER_DVM=gone mpirun true").failure(125))
                .contains("no DVM 'gone'", "unset MUSTER_DVM");
        assertThat(muster.shell("MUSTER_JAVA_CLIENT=yes mpirun true").failure(125))
                .contains("cannot be 'yes'");
        assertThat(muster.shell("echo 1 | muster run --each - -n 1 sh -c \"$WHERE\" {}")
                        .out())
                .isEqualTo("in-dvm\n");
    }

    @ParameterizedTest
    @EnumSource
    void aJobThatTheDvmWouldChangeRunsPlainlyWithAllItsInputAndSignals(Client client) {
        Run.Result result = muster(client).shell("""
                echo input | mpirun -n 1 -f <(echo localhost) sh -c "cat; $WHERE"
                (ulimit -St 9999; MUSTER_PLUGIN_PATH=$PWD exec mpirun -n 1 sh -c "ulimit -t; $WHERE; kill -INT \\$PPID; exec sleep 600")""");
        assertThat(result.out()).isEqualTo("input\nplain\n9999\nplain\n");
        assertThat(result.failure(130).lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith(WITHOUT).endsWith("is not a regular file"),
                        line -> assertThat(line).startsWith(WITHOUT).contains("MUSTER_PLUGIN_PATH and ulimit -t"),
                        line -> assertThat(line).contains("ended by SIGINT"));
    }

    @Test
    void aCallerInAnotherAllocationOrWithAnotherPersonalityGetsAPlainRunAndSoDoesItsBatch() {
        Run.Result result = muster(Client.C).shell("""
                printf 'localhost\\n%.0s' 1 2 3 >nodes
                PBS_JOBID=1 PBS_NODEFILE=$PWD/nodes mpirun --bind-to none sh -c "$WHERE"
                mpirun -H localhost sh -c "$WHERE"
                setarch -R mpirun -n 1 sh -c "$WHERE"
                echo 1 | nice -n 5 muster run --each - -n 1 sh -c "$WHERE" {}""");
        assertThat(result.out()).as(result.toString()).isEqualTo("plain\n".repeat(6));
        assertThat(result.err())
                .containsSubsequence("scheduler's allocation", "numbers of slots", "personality", "nice value");
    }

    @Test
    void onlyOneJobWaitsForAServerInTheBackground() {
        assertThat(muster(Client.C).shell("""
                        mpirun -n 2 sh -c 'touch up; until [ -e done ]; do sleep 0.05; done' &
                        until [ -e up ]; do sleep 0.05; done
                        mpirun --mca rmaps_base_slot_wait 0.1 -n 1 sh -c "$WHERE"
                        mpirun --mca rmaps_base_slot_wait 3600 -n 2 sh -c "$WHERE"
                        touch done; wait $!""").success()).isEqualTo("in-dvm\n".repeat(3));
    }

    @Test
    void aClientWhoseHeadDoesNotAnswerEndsAtASignal() {
        Run.signal("STOP", Long.parseLong(head));
        try (Run job = muster(Client.C).startShell("exec mpirun -n 1 true")) {
            Run.await(
                    () -> "the client", () -> ProcFiles.read(job.pid(), "comm").startsWith("muster-client"));
            job.signal("TERM");
            assertThat(job.finish().status()).isEqualTo(143);
        } finally {
            Run.signal("CONT", Long.parseLong(head));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRankTakesOnlyTheInputThatItReadsAndARestartedOneGetsItAgain(Client client) {
        String script = """
                seq 2 | while read -r line; do mpirun -n 2 echo $line; done
                seq 3 5 | { mpirun -n 1 sh -c 'read a; echo rank $a'; cat; }
                seq 6 7 >file
                { read -r; mpirun -n 1 --max-restarts 1 sh -c 'cat; [ $MUSTER_EPOCH != 0 ]' 2>/dev/null; } <file
                mpirun -n 1 sh -c 'wc -c; echo dropped >&2' <&- 2>&-""";
        assertThat(muster(client).shell(script).successLines())
                .containsExactly("1", "1", "2", "2", "rank 3", "4", "5", "7", "7", "0");
    }

    @Test
    void theClientInCKeepsBytesVariablesAndLongLines() {
        String script = """
                show() { env PS1=prompt OLDPWD=/nowhere LC_ALL=POSIX JAVA_TOOL_OPTIONS=-x mpirun "$@" -n 1 env |
                  grep -E '^(PS1|OLDPWD|LC_ALL|JAVA_TOOL_OPTIONS|SHLVL|MUSTER_(HIDDEN|CALLERS).*)=' | sort; }
                cmp <(MUSTER_DVM= show) <(show) && cmp <(show) <(show --mca routed_radix 3 2>/dev/null) && show | wc -l
                mpirun -n 1 sh -c 'echo $# "$1" | od -An -tx1 -w20' - $'\\xff' '' $(seq 49998) | xargs
                seq 400000 >in; mpirun -n 2 --stdin all -l cat <in | (sleep 0.2; sed -n 's/^.1. //p') | cmp - in
                (ulimit -Sf 1; mpirun -n 1 head -c 5000 /dev/zero >big); wc -c <big
                mpirun -n 1 echo lost 2>&1 >&- | head -1
                mpirun -n 1 sh -c 'printf half; exit 3' 2>&1 | cut -c-14""";
        assertThat(muster(Client.C).shell(script).successLines())
                .containsExactly(
                        "5",
                        "35 30 30 30 30 20 ff 0a",
                        "5000",
                        "muster: cannot write to standard output: Bad file descriptor",
                        "half",
                        "muster: rank 0");
    }

    @Test
    void aKilledClientsJobEndsAndAKilledDvmIsNamedByBoth() {
        String sleeper = "exec mpirun -n 1 sh -c 'echo $$; echo $0; exec sleep 600' $$";
        for (Client client : Client.values()) {
            try (Run job = muster(client).startShell(sleeper)) {
                List<String> rankAndClient = job.awaitLines(2);
                Run.signal("KILL", Long.parseLong(rankAndClient.getLast()));
                ProcFiles.awaitEnd(rankAndClient);
            }
        }
        String doomed = start("doomed");
        String script = "mpirun --dvm doomed -n 1 sh -c 'echo up; exec sleep 600'";
        try (Run inC = muster(Client.C).startShell(script);
                Run inJava = muster(Client.JAVA).startShell(script)) {
            try {
                inC.awaitLines(1);
                inJava.awaitLines(1);
            } finally {
                Run.signal("KILL", Long.parseLong(doomed));
            }
            assertThat(inC.finish().failure(125))
                    .contains("the DVM 'doomed' has gone")
                    .isEqualTo(inJava.finish().failure(125));
        }
        ProcFiles.awaitEnd(List.of(doomed));
        assertThat(owner().run("dvm", "list").failure(0)).contains("'doomed' had died");
    }

    @Test
    void aClientThatThisHostCannotRunLeavesTheJobToJava() {
        Muster copy = muster(Client.C).copiedTo(folder.resolve("copy"));
        Run.Result result = copy.shell("""
                for size in 10 0; do
                  truncate -s $size copy/lib/cache/muster-client-* && copy/bin/muster run -n 1 sh -c "$WHERE"
                done""");
        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("in-dvm\nin-dvm\n");
    }
}
