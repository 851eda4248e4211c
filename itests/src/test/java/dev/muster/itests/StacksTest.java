package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code muster stacks}, and the stacks that {@code --timeout} prints, with the real tools. */
class StacksTest {
    private static final String HOSTS = "-H node1:2,node2:2 --bind-to none --mca routed_tree_radix 1 ";
    private static final String TELL_JOB = "sh -c 'echo $MUSTER_JOB; \"$@\" | cat' sh ";

    @TempDir
    Path folder;

    /** Asks until the ranks have come to where they stay. */
    private static String stacksWith(Muster muster, String arguments, String... parts) {
        List<String> last = new ArrayList<>(List.of(""));
        Run.await(() -> List.of(parts) + " in " + last, () -> {
            last.set(0, muster.shell("muster stacks " + arguments).out());
            return Stream.of(parts).allMatch(last.getFirst()::contains);
        });
        return last.getFirst();
    }

    private static String jobOf(Run run, int ranks) {
        return run.awaitLines(ranks).getFirst().split(" ", -1)[0];
    }

    private static String cases() {
        return Needs.peer("bin/stack_cases");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ompi5", "mpich5"})
    void aDeadlockBehindAWrapperOnSeveralHostsHasTwoGroups(String library) throws Exception {
        Muster muster = Cluster.head().in(folder);
        String program = Needs.peer("bin/services." + library);
        try (Run run =
                muster.startShell("exec muster run " + HOSTS + Mpi.QUICK + " " + TELL_JOB + program + " deadlock")) {
            String job = jobOf(run, 4);
            assertThat(stacksWith(
                            muster,
                            job + " --picture tree.svg",
                            "ranks 1-3 on node[1-2] [stuck]",
                            "0 on node1 [stuck]\n  |    MPI_Barrier",
                            "MPI_Recv"))
                    .isEqualTo("""
                            job JOB: 4 ranks in 2 groups
                            ranks 0-3 on node[1-2]
                              main (services.LIBRARY)
                              +- rank 0 on node1 [stuck]
                              |    MPI_Barrier
                              +- ranks 1-3 on node[1-2] [stuck]
                                   wait_for_halo (services.LIBRARY)
                                   MPI_Recv
                            """.replace("JOB", job).replace("LIBRARY", library));
            assertThat(DocumentBuilderFactory.newInstance()
                            .newDocumentBuilder()
                            .parse(folder.resolve("tree.svg").toFile())
                            .getDocumentElement()
                            .getTextContent())
                    .containsOnlyOnce("wait_for_halo")
                    .contains("ranks 1-3 on node[1-2]");
            JsonArray groups = JsonParser.parseString(muster.run("stacks", "--json", "--full", "--samples", "1", job)
                            .success())
                    .getAsJsonObject()
                    .getAsJsonArray("groups");
            assertThat(groups.toString())
                    .contains("\"function\":\"_start\"")
                    .containsPattern("\"MPI_Barrier\",[^]]*\\{\"function\"");
            muster.run("kill", job).success();
        }
    }

    @Test
    void anMpi4pyScriptIsShownByItsPythonLinesAndItsCallOfMpi() throws IOException {
        Files.writeString(folder.resolve("halo.py"), """
                from mpi4py import MPI
                def wait_for_halo():
                    MPI.COMM_WORLD.Recv(bytearray(1), source=0)
                MPI.COMM_WORLD.Barrier() if MPI.COMM_WORLD.rank == 0 else wait_for_halo()
                """);
        Muster muster = Cluster.head().in(folder);
        String path = "PATH=$PATH:" + Needs.peer("pyspy/bin");
        try (Run run = muster.startShell(
                path + " exec muster run -x PATH " + HOSTS + Mpi.QUICK + " " + TELL_JOB + "/usr/bin/python3 halo.py")) {
            String job = jobOf(run, 4);
            assertThat(stacksWith(
                            muster,
                            job,
                            "ranks 1-3 on node[1-2] [stuck]",
                            "0 on node1 [stuck]\n  |    MPI_Barrier",
                            "MPI_Recv"))
                    .endsWith("""
                    : 4 ranks in 2 groups
                    ranks 0-3 on node[1-2]
                      <module> (halo.py:4)
                      +- rank 0 on node1 [stuck]
                      |    MPI_Barrier
                      +- ranks 1-3 on node[1-2] [stuck]
                           wait_for_halo (halo.py:3)
                           MPI_Recv
                    """);
            muster.run("kill", job).success();
        }
    }

    @Test
    void javaRanksAreShownByTheirLines() throws IOException {
        JavaRanks.compile(folder, Files.writeString(folder.resolve("Halo.java"), """
                import dev.muster.client.*;
                public class Halo {
                    static void wait_for_halo(Job job) throws Exception { job.receive(0, 1); }
                    public static void main(String[] arguments) throws Exception {
                        Job job = Muster.join();
                        System.out.println(System.getenv("MUSTER_JOB"));
                        if (job.rank() == 0) job.barrier(); else wait_for_halo(job);
                    }
                }
                """));
        Muster muster = JavaRanks.in(Cluster.head(), folder);
        try (Run run = muster.startShell("exec muster run -n 3 " + HOSTS + "$JAVA Halo")) {
            String job = jobOf(run, 3);
            assertThat(stacksWith(muster, "--samples 1 " + job, "ranks 1-2", "Job.barrier", "Job.receive"))
                    .endsWith("""
                    : 3 ranks in 2 groups
                    ranks 0-2 on node[1-2]
                      Halo.main (Halo.java:7)
                      +- rank 0 on node1
                      |    dev.muster.client.Job.barrier
                      +- ranks 1-2 on node[1-2]
                           Halo.wait_for_halo (Halo.java:3)
                           dev.muster.client.Job.receive
                    """);
            muster.run("kill", job).success();
            assertThat(run.finish().lines()).containsOnly(job);
        }
    }

    @Test
    void ranksInUninterruptibleSleepAreNamedAndRunOnEvenIfTheCommandIsKilled() throws IOException {
        Muster muster = Muster.local().in(folder);
        try (Run run = muster.startShell(
                "exec muster run --oversubscribe -n 1 " + cases() + " : -n 10 " + cases() + " kernel")) {
            String job = jobOf(run, 11);
            List<Long> pids = run.awaitLines(11).stream()
                    .map(line -> Long.valueOf(line.split(" ", -1)[1]))
                    .toList();
            assertThat(stacksWith(
                            muster,
                            "--timeout 1 --samples 1 " + job,
                            "ranks 1-10 on",
                            "wait_for_go (stack_cases.c:15)"))
                    .contains("[in uninterruptible sleep", "no tool could attach within 1 s");
            try (Run _ = muster.start("stacks", "--timeout", "1", "--samples", "100", job)) {
                Run.await(
                        () -> "a tool to attach",
                        () -> pids.stream()
                                .anyMatch(pid ->
                                        !ProcFiles.status(pid, "TracerPid").equals("0")));
            }
            // At each rank, this waits for the tool before it.
            muster.run("stacks", "--with", "proc", "--samples", "1", job).success();
            Files.createFile(folder.resolve("go"));
            run.finish().success();
        }
    }

    @Test
    void aSilentRelayIsNamedAndTheRanksBehindItAreShown() throws IOException {
        Muster muster = Cluster.head().in(folder);
        try (Run run = muster.startShell("exec muster run --mca sensor_heartbeat_timeout 0 " + HOSTS + cases())) {
            String job = jobOf(run, 4);
            long relay = Cluster.daemon("node1");
            Run.signal("STOP", relay);
            Run.Result result;
            try {
                result = muster.run("stacks", job);
            } finally {
                Run.signal("CONT", relay);
            }
            assertThat(result.status()).as(result.toString()).isOne();
            assertThat(result.out())
                    .contains("ranks 2-3 on node2", "wait_for_go", "ranks 0-1 on node1: the daemon did not answer");
            Files.createFile(folder.resolve("go"));
            run.finish().success();
        }
    }

    @Test
    void whereAttachingIsForbiddenProcIsShownWithTheRemedy() {
        Needs.root();
        Muster muster = Muster.local().in(folder);
        try (Run run = muster.startShell("exec " + cases() + " forbid muster run -n 2 " + cases() + " pause")) {
            String job = jobOf(run, 2);
            assertThat(stacksWith(muster, "--samples 1 " + job, "ranks 0-1", "[sleeping"))
                    .contains("stack_cases\n")
                    .containsOnlyOnce("forbids attaching")
                    .containsAnyOf("SYS_PTRACE", "ptrace_scope");
            assertThat(muster.run("stacks", "--with", "dtrace", job).failure(125))
                    .contains("It has: pyspy, jvm, elfutils, gdb, proc");
            assertThat(muster.run("stacks", "--picture", "a.png", job).failure(125))
                    .contains(".svg or .html");
            assertThat(muster.run("stacks", "--samples", "0", job).failure(125)).contains("from 1 to 100");
        }
    }

    @Test
    void withNoToolThePackageIsNamedAndATimeoutPrintsNoStacks() throws IOException {
        Path bin = Files.createDirectory(folder.resolve("bin"));
        Muster muster = Muster.local().in(folder);
        Path script = Files.writeString(folder.resolve("bare"), """
                for program in /usr/bin/*; do
                  case $program in */gdb | */eu-stack) ;; *) echo "$program" ;; esac
                done | xargs ln -st BIN
                PATH=BIN exec MUSTER run "$@"
                """.replace("BIN", bin.toString())
                .replace("MUSTER", Muster.HOME + "/bin/muster"));
        try (Run run = muster.startShell("exec bash " + script + " -n 1 " + cases() + " pause")) {
            assertThat(stacksWith(muster, jobOf(run, 1), "[stuck]")).containsOnlyOnce("Install the package elfutils");
        }
        assertThat(muster.shell("PATH=" + bin + " " + Muster.HOME + "/bin/muster run --timeout 1 -n 1 " + cases())
                        .failure(124))
                .doesNotContain("stack");
    }

    @Test
    void toolsThatFailAndNamesThatLookLikeMarkupHarmNothing() throws Exception {
        Muster muster = Muster.local().in(folder);
        Files.writeString(folder.resolve("py-spy"), "#!/bin/sh\necho '[{}]'\n");
        Files.writeString(folder.resolve("gdb"), """
                #!/bin/sh
                printf 'Thread 1 (LWP 1):\\n#0  </text><script>"&\\033 () at a.c:1\\n'
                """);
        try (Run run = muster.startShell("""
                chmod +x py-spy gdb
                exec muster run -n 1 --mca stacks_pyspy_program ./py-spy --mca stacks_elfutils_program /absent \
                  --mca stacks_gdb_program ./gdb /usr/bin/python3 -uc 'import os, time
                print(os.getenv("MUSTER_JOB"))
                while not os.path.exists("go"): time.sleep(0.05)'
                """)) {
            String job = jobOf(run, 1);
            assertThat(muster.run("stacks", "--samples", "1", "--picture", "a.html", job)
                            .success())
                    .contains(
                            "</text><script>\"&? (a.c:1)",
                            "py-spy could not be run or understood",
                            "stacks_elfutils_program is /absent");
            assertThat(folder.resolve("a.html"))
                    .content()
                    .contains("&lt;script&gt;")
                    .doesNotContain("<script", "\033");
            Files.createFile(folder.resolve("go"));
            run.finish().success();
        }
    }

    /** The limit runs from the start, so a machine that is slow to launch needs a longer one. */
    private String timedOut(String setUp, String arguments, Predicate<String> wasRunning) {
        String said = "";
        for (int seconds = 1; !wasRunning.test(said); seconds *= 2) {
            assertThat(seconds).as(said).isLessThan(40);
            said = Muster.local()
                    .in(folder)
                    .shell(setUp + "\nmuster run --timeout " + seconds + " " + arguments)
                    .failure(124);
        }
        return said;
    }

    @Test
    void aTimeoutPrintsTheStacks() {
        assertThat(timedOut("", "-n 2 " + cases() + " pause", said -> said.contains("pause")))
                .containsSubsequence("the stacks of 2 ranks in 1 group", "main (stack_cases.c:", "ran out of time");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "3"})
    void howTheRanksEndWhileTheirStacksAreTakenChangesNothing(String status) {
        String said = timedOut(
                "printf '#!/bin/sh\\ntouch go; sleep 1\\n' >tool; chmod +x tool",
                "--mca stacks elfutils --mca stacks_elfutils_program ./tool --mca errmgr restart --max-restarts 1 -n 1 sh -c '"
                        + cases() + "; exit " + status + "'",
                _ -> Files.exists(folder.resolve("go")));
        assertThat(said).containsOnlyOnce("ran out of time").doesNotContain("restarting");
    }
}
