package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code muster ps}, {@code muster kill} and {@code muster doctor}. */
class ControlTest {
    private static final String JOB = """
            exec $RUN -n 1 sh -c 'echo cmd=init pmi_version=1 pmi_subversion=1 >&3; read r <&3
                                  echo cmd=barrier_in >&3; echo $MUSTER_JOB $$; read r <&3' \\
                : -n 1 sh -c 'echo $MUSTER_JOB $$; exec sleep 600'""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void psShowsAJobAndKillEndsIt(Site site) {
        Muster muster = site.muster(folder);
        try (Run run = muster.startShell(JOB)) {
            List<String> lines = run.awaitLines(2);
            String id = lines.getFirst().split(" ", -1)[0];
            List<String> pids =
                    lines.stream().map(line -> line.split(" ", -1)[1]).toList();
            assertThat(muster.run("ps").success())
                    .contains("job " + id + " (pid " + run.pid() + "): running")
                    .containsPattern(
                            "\n0 +\\S+ +\\d+ +running +0:00:00 +\\d+ MB +.* rank 1 in a fence\n1 .* MB +.* -\n");
            JsonObject job = JsonParser.parseString(
                            muster.run("ps", id, "--json").success())
                    .getAsJsonObject()
                    .getAsJsonArray("jobs")
                    .get(0)
                    .getAsJsonObject();
            assertThat(job.getAsJsonArray("ranks"))
                    .map(rank -> rank.getAsJsonObject().get("pid").getAsString())
                    .containsExactlyInAnyOrderElementsOf(pids);

            assertThat(muster.run("kill", id).success()).isEmpty();
            assertThat(pids).noneMatch(pid -> ProcFiles.isAlive(Long.parseLong(pid)));
            assertThat(run.finish().failure(143)).contains("muster kill");
            assertThat(muster.run("kill", id).failure(125)).contains("no job '" + id + "'");
        }
    }

    @Test
    void aStoppedJobIsShownAndCanBeKilled() {
        Muster muster = Site.LOCAL.muster(folder);
        try (Run run = muster.startShell(JOB)) {
            String id = run.awaitLines(2).getFirst().split(" ", -1)[0];
            run.signal("TSTP");
            Run.await(
                    () -> "the head to stop",
                    () -> ProcFiles.status(run.pid(), "State").equals("T"));
            assertThat(muster.run("ps", id).success()).endsWith("): stopped\n");
            muster.run("kill", id).success();
            assertThat(run.finish().status()).isEqualTo(143);
        }
    }

    @Test
    void theProcessIdOfItsCommandNamesAJob() {
        Muster muster = Site.LOCAL.muster(folder);
        try (Run run = muster.startShell(JOB)) {
            String id = run.awaitLines(2).getFirst().split(" ", -1)[0];
            assertThat(muster.run("ps", Long.toString(run.pid())).success()).startsWith("job " + id);
            muster.run("kill", Long.toString(run.pid())).success();
            assertThat(run.finish().status()).isEqualTo(143);
        }
    }

    @Test
    void anotherUserGetsNothingFromTheControlSocket() {
        Needs.root();
        Muster muster = Site.LOCAL.muster(folder);
        try (Run run = muster.startShell(JOB)) {
            String id = run.awaitLines(2).getFirst().split(" ", -1)[0];
            Muster client = muster.env("NAME", "muster/0/" + id + "/" + run.pid());
            // It sends Hello, and then the message of this number: 18 asks for the status, and 5 ends the job.
            String ask = Needs.file("/usr/bin/python3") + " -c '" + """
                    import contextlib, os, socket, sys
                    s = socket.socket(socket.AF_UNIX)
                    s.connect("\\0" + os.environ["NAME"])
                    with contextlib.suppress(ConnectionError):
                        s.send(bytes([0, 0, 0, 2, 0, 1, 0, 0, 0, 2, int(sys.argv[1]), 0]))
                        print(s.makefile("rb").read().decode("latin1"), end="")' """;
            Muster other = client.in(Path.of("/")).under("setpriv", "--reuid=65534", "--clear-groups", "--regid=65534");
            assertThat(other.shell(ask + " 18; " + ask + " 5").success()).isEmpty();
            assertThat(client.shell(ask + " 18").success()).contains("{\"job\":");
            assertThat(muster.run("ps", id).success()).contains("): running");
        }
    }

    @Test
    void theReleasedKillCommandsRequestEndsAJob() {
        Muster muster = Site.LOCAL.muster(folder);
        try (Run run = muster.startShell("exec muster run -n 1 sh -c 'echo $MUSTER_JOB; exec sleep 600'")) {
            String id = run.awaitLines(1).getFirst();
            muster.run("ps", id).success();
            muster.shell(Needs.file("/usr/bin/python3") + " -c '" + """
        import os, socket, sys
        s = socket.socket(socket.AF_UNIX)
        s.connect(f"\\0muster/{os.geteuid()}/{sys.argv[1]}")
        s.send(b"k")
        s.makefile("rb").read()' """ + " " + id + "/" + run.pid())
                    .success();
            assertThat(run.finish().failure(143)).contains("ended by 'muster kill'");
        }
    }

    /** The head of a release with another protocol hangs up in this way. */
    @Test
    void aJobWhoseHeadHangsUpIsStillListed() {
        Muster muster = Site.LOCAL.muster(folder);
        try (Run head = muster.startShell("exec " + Needs.file("/usr/bin/python3") + " -c '" + """
                import os, socket
                s = socket.socket(socket.AF_UNIX)
                s.bind(f"\\0muster/{os.geteuid()}/{os.getpid():x}/{os.getpid()}")
                s.listen()
                print(f"{os.getpid():x}", flush=True)
                while True:
                    with s.accept()[0] as client:
                        client.recv(100)' """)) {
            String id = head.awaitLines(1).getFirst();
            assertThat(muster.run("ps", id).success()).contains("job " + id, "): silent");
            assertThat(muster.run("kill", id).failure(125)).contains("did not take the request");
            head.signal("KILL");
        }
    }

    @Test
    void doctorPassesHostsThatWork() {
        Needs.file("/usr/bin/mpirun.openmpi");
        assertThat(Cluster.head()
                        .in(folder)
                        .run("doctor", "-H", "head,node[1-3]")
                        .success())
                .isEqualTo("head,node[1-3]: ok\n");
        Cluster.awaitNothingLeft("head", "node1");
    }

    @Test
    void doctorNamesTheStepThatFailsOnEachHost() throws IOException {
        Files.writeString(folder.resolve("agent"), """
                case $1 in
                  node3) exec ssh "$1" "/elsewhere$2" ;;
                  node4) exec ssh "$1" "unshare --mount sh -c 'mount -t tmpfs none /usr/lib/jvm; $2'" ;;
                  *) exec ssh -o BatchMode=yes "$@" ;;
                esac
                """);
        Run.Result result = Cluster.head()
                .shell("mkdir -p /mnt/private; cd /mnt/private; muster doctor --mca plm_ssh_agent 'sh " + folder
                        + "/agent' --mca pmi_pmix_library none.so -H node1,stranger@node2,node3,node4,nowhere");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.lines().stream().filter(line -> !line.startsWith(" ")))
                .containsExactly(
                        "node1: ok",
                        "node1: warning about pmi-pmix",
                        "node1: warning about working folder",
                        "node2: FAILED at login",
                        "node3: FAILED at installation",
                        "node4: FAILED at Java",
                        "nowhere: FAILED at name");
        assertThat(result.out()).contains("libpmix2", "ssh-copy-id", "Install Muster at that path", "JDK 25");
    }
}
