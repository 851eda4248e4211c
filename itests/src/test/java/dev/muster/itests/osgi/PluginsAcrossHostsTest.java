package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plug-ins that daemons need, in a folder that each host has for itself. */
class PluginsAcrossHostsTest {
    private static final String PLUGINS = "/mnt/plugins";
    private static final List<String> HOSTS = List.of("head", "node1", "node2", "node3", "node4");
    private static final String BARRIER = "for c in 'init pmi_version=1 pmi_subversion=1' barrier_in finalize;"
            + " do echo cmd=$c >&3; read -r answer <&3; echo $answer; done";

    @TempDir
    Path built;

    @AfterEach
    void removeThePlugins() {
        HOSTS.forEach(host -> Cluster.on(host).shell("rm -rf " + PLUGINS).success());
    }

    private static void put(Path jar, String... hosts) {
        for (String host : hosts) {
            Cluster.on(host)
                    .shell("install -D -m 644 -t " + PLUGINS + " '" + jar + "'")
                    .success();
        }
    }

    private static Run.Result run(String options) {
        return Cluster.head()
                .env("MUSTER_PLUGIN_PATH", PLUGINS)
                .env("RANK", BARRIER)
                .shell("muster run " + options + " bash -c \"$RANK\"");
    }

    @Test
    void aGrpcommAndAnOobServeAndOneForTheHeadNeedBeNowhereElse() throws Exception {
        put(SamplePlugins.flat("1.0.0").buildInto(built), "head", "node1", "node2");
        put(SamplePlugins.wrapped().buildInto(built), "head", "node1", "node2");
        put(SamplePlugins.modest(1).buildInto(built), "head");
        assertThat(run("--mca grpcomm flat --mca oob wrapped -H node1,node2").successLines())
                .filteredOn(line -> line.startsWith("cmd=barrier_out"))
                .hasSize(2);
    }

    @Test
    void preloadingSendsThemAlong() throws Exception {
        put(SamplePlugins.flat("1.0.0").buildInto(built), "head");
        String options =
                "--preload-muster --mca plm_base_preload_dir " + PLUGINS + "/copies --mca grpcomm flat -H node1";
        assertThat(run(options).success()).contains("cmd=barrier_out");
    }

    @Test
    void hostsThatLackItOrHaveAnotherOrAnUnsafeOneAreNamed() throws Exception {
        put(SamplePlugins.flat("1.0.0").buildInto(built), "head", "node4");
        put(SamplePlugins.flat("2.0.0").buildInto(built), "node3");
        Cluster.on("node4").shell("chmod o+w " + PLUGINS).success();
        // One run for each kind, since a report waits only a moment for other hosts.
        assertThat(refusalOn("node1,node2"))
                .containsOnlyOnce("this host lacks the plug-in /mnt/plugins/org.example.flat.jar")
                .containsPattern("node[\\[12]");
        assertThat(refusalOn("node3"))
                .contains("node3: ", "this host has org.example.flat 2.0.0, and the head has org.example.flat 1.0.0");
        assertThat(refusalOn("node4")).contains("node4: ", "other users can write to " + PLUGINS);
    }

    private static String refusalOn(String hosts) {
        return run("--mca grpcomm flat -H " + hosts).failure(Refusal.EXIT_STATUS);
    }
}
