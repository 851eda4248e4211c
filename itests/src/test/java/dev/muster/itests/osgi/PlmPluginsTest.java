package dev.muster.itests.osgi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.ExampleProject;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import dev.muster.runtime.protocol.Briefing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example {@code plm command}, with launchers that carry standard input and with some that do not. */
class PlmPluginsTest {
    private static final String WITHOUT_INPUT = "exec ssh -n \"$1\" \"$2\"";
    private static final String DETACHED = "exec ssh -n \"$1\" \"setsid -f $2 </dev/null >/dev/null 2>&1\"";
    private static final String JOB = " -n 2 --map-by node hostname";
    private static final String LONG_JOB =
            "exec muster run -H node1,node2 -n 2 --map-by node sh -c 'echo up; exec sleep 1000'";

    @TempDir
    Path folder;

    private Path shared;
    private Muster head;

    @BeforeEach
    void install() throws IOException {
        shared = Files.createDirectory(folder.resolve("shared"));
        Files.copy(ExampleProject.jar("plm-command"), folder.resolve("command.jar"));
        head = Cluster.head()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("MUSTER_MCA_plm_command_template", "sh " + folder + "/launcher %h %c");
    }

    /** The script gets the host and a line for its shell. */
    private Muster through(String launcher) throws IOException {
        Files.writeString(folder.resolve("launcher"), launcher);
        return head;
    }

    private Muster withoutInput(String launcher) throws IOException {
        return through(launcher).env("MUSTER_MCA_plm_command_shared_folder", shared);
    }

    /** Empty for a launcher that has ended since it was listed. */
    private static String contents(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    private void awaitNothingLeft() {
        Cluster.awaitNothingLeft("head", "node1", "node2");
        assertThat(shared).isEmptyDirectory();
    }

    private void assertServesADvm(Muster muster) {
        muster.shell("muster dvm start -H node1,node2").success();
        try {
            assertThat(muster.shell("muster run --dvm default" + JOB).successLines())
                    .containsExactlyInAnyOrder("node1", "node2");
        } finally {
            muster.run("dvm", "stop").success();
        }
        awaitNothingLeft();
    }

    @Test
    void aLauncherWithStreamsServesOobStdioAndADvm() throws IOException {
        Muster muster = through("echo $1 >>" + folder + "/launched; echo Welcome; exec ssh \"$@\"");
        assertThat(muster.shell("muster run --mca oob stdio -H node1,node2" + JOB)
                        .successLines())
                .containsExactlyInAnyOrder("node1", "node2");
        assertThat(Files.readAllLines(folder.resolve("launched"))).containsExactlyInAnyOrder("node1", "node2");
        assertServesADvm(muster);
    }

    @ParameterizedTest
    @ValueSource(strings = {WITHOUT_INPUT, DETACHED})
    void aLauncherWithoutInputServesATreeAndADvm(String launcher) throws IOException {
        Muster muster = withoutInput("echo $(hostname) $1 >>" + folder + "/launched; " + launcher);
        assertThat(muster.shell("muster run --mca plm_command_tree 1 --mca routed_tree_radix 1 -H node1,node2" + JOB)
                        .successLines())
                .containsExactlyInAnyOrder("node1", "node2");
        assertThat(Files.readAllLines(folder.resolve("launched"))).containsExactly("head node1", "node1 node2");
        assertThat(shared).isEmptyDirectory();
        assertServesADvm(muster);
    }

    @ParameterizedTest
    @ValueSource(strings = {WITHOUT_INPUT, DETACHED})
    void theSecretShowsNowhereAndNothingOutlivesAKilledHead(String launcher) throws IOException {
        String keepACopy = "[ $1 = node1 ] && cp shared/*/1/briefing copy; ";
        try (Run run = withoutInput(keepACopy + launcher).startShell(LONG_JOB)) {
            run.awaitLines(2);
            Bytes copy = Bytes.wrap(Files.readAllBytes(folder.resolve("copy"))).slice(Integer.BYTES);
            byte[] secret =
                    Briefing.read(copy, new WireReader(copy).text()).secret().toArray();
            List<Path> places = new ArrayList<>();
            try (Stream<Path> files = Files.walk(shared)) {
                files.filter(Files::isRegularFile).forEach(places::add);
            }
            assertThat(places).map(file -> file.getFileName().toString()).containsExactlyInAnyOrder("1.out", "2.out");
            for (String host : List.of("head", "node1", "node2")) {
                for (long pid : Cluster.processes(host).keySet()) {
                    places.addAll(List.of(Path.of("/proc/" + pid, "cmdline"), Path.of("/proc/" + pid, "environ")));
                }
            }
            assertThat(places).anyMatch(place -> contents(place).contains("dev.muster.boot.Main\0daemon"));
            for (Path place : places) {
                assertThat(contents(place))
                        .as(place.toString())
                        .doesNotContain(
                                new String(secret, ISO_8859_1),
                                HexFormat.of().formatHex(secret),
                                Base64.getEncoder().withoutPadding().encodeToString(secret));
            }
            run.signal("KILL");
            awaitNothingLeft();
        }
    }

    @Test
    void aHeadThatIsKilledDuringTheLaunchLeavesNoBriefing() throws IOException {
        try (Run run = withoutInput("touch $1.waits; exec sleep 1000").startShell(LONG_JOB)) {
            Run.await(run::toString, () -> Files.exists(folder.resolve("node2.waits")));
            assertThat(head.shell("stat -c %a shared/* shared/*/2 shared/*/2/briefing")
                            .successLines())
                    .containsExactly("700", "700", "600");
            run.signal("KILL");
            awaitNothingLeft();
        }
    }

    @Test
    void aDetachedDaemonEndsWhenItsFolderGoes() throws IOException {
        try (Run run = withoutInput(DETACHED).startShell(LONG_JOB)) {
            run.awaitLines(2);
            head.shell("rmdir shared/*/2").success();
            assertThat(run.finish().failure(125)).contains("node2: the daemon was lost");
        }
        awaitNothingLeft();
    }

    @Test
    void aDetachedDaemonThatCannotStartSaysWhyAndTheOthersEnd() throws IOException {
        Muster muster = withoutInput(
                "[ $1 = node2 ] && set -- $1 \"$(echo \"$2\" | sed s,/bin/muster,/bin/absent,)\"; " + DETACHED);
        assertThat(muster.shell("muster run --mca plm_base_timeout 0 -H node1,node2" + JOB)
                        .failure(125))
                .contains("node2: cannot start a daemon", "the daemon ended with status 127", "absent: not found");
        awaitNothingLeft();
    }

    @Test
    void aFolderThatIsNotSharedAndOobStdioAreRefused() throws IOException {
        Muster muster = withoutInput(WITHOUT_INPUT);
        assertThat(muster.shell("muster run --mca plm_command_shared_folder /mnt -H node1 true")
                        .failure(125))
                .contains("this host has no folder /mnt/muster-", "Every host must also have the folder /mnt");
        assertThat(head.shell("ls /mnt").success()).doesNotContain("muster-");
        assertThat(muster.shell("muster run --mca oob stdio -H node1 true").failure(125))
                .contains("oob stdio needs a stream to each daemon, which plm command does not have", "--mca oob tcp")
                .doesNotContain("ssh");
        awaitNothingLeft();
    }

    @Test
    void aDaemonRefusesAFileThatIsNotItsUsersAloneOrIsNoBriefing() {
        String daemon = " && muster daemon \"${JAVA_HOME-}\" --briefing=own/file 1";
        assertThat(head.shell("mkdir -m 700 own && echo text >own/file && chmod 640 own/file" + daemon)
                        .failure(125))
                .contains("not private", "own/file has the mode rw-r-----");
        assertThat(head.shell("chmod 600 own/file && chown nobody own/file" + daemon)
                        .failure(125))
                .contains("not private", "own/file belongs to nobody");
        assertThat(head.shell("chown root own/file && chmod 770 own" + daemon).failure(125))
                .contains("not private", "own has the mode rwxrwx---");
        assertThat(head.shell("chmod 700 own" + daemon).failure(125)).contains("is not a daemon's briefing");
        assertThat(folder.resolve("own/file")).hasContent("text");
    }

    @Test
    void doctorGivesTheRemedyOfThePlmOrOfTheDaemon() throws IOException {
        Run.Result result = through("""
                        [ $1 = node1 ] && echo 'pod: Permission denied' >&2 && exit 1
                        exec sh -c "$2" </dev/null
                        """).run("doctor", "-H", "node1,node2");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.out())
                .containsSubsequence(
                        "node1: FAILED at launcher",
                        "pod: Permission denied",
                        "/launcher %h %c' can run a command there.",
                        "node2: FAILED at daemon",
                        "The launcher must pass its standard input on")
                .doesNotContain("ssh");
    }
}
