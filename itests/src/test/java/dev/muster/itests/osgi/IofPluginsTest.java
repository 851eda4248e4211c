package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.ExampleProject;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example {@code iof hostname}, which writes to the job's streams in place of the console. */
class IofPluginsTest {
    private static final String JOB = " -n 2 --map-by node sh -c 'echo out; echo err >&2'";

    @TempDir
    Path folder;

    private Muster head;

    @BeforeEach
    void install() throws IOException {
        Files.copy(ExampleProject.jar("iof-hostname"), folder.resolve("hostname.jar"));
        head = Cluster.head()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    private static void assertLabelledOnce(Run.Result result) {
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactlyInAnyOrder("node1: out", "node2: out");
        assertThat(result.err().lines()).containsExactlyInAnyOrder("node1: err", "node2: err");
    }

    @Test
    void eachLineComesOnceFromSeveralHosts() {
        assertLabelledOnce(head.shell("muster run -H node1,node2" + JOB));
    }

    @Test
    void inADvmTheLinesReachTheClientAndAFailedWriteFailsTheJob() {
        head.shell("muster dvm start -H node1,node2").success();
        try {
            assertLabelledOnce(head.shell("muster run --dvm default" + JOB));
            assertThat(head.shell("muster run --dvm default -n 1 echo lost >/dev/full")
                            .failure(125))
                    .contains("No space left");
        } finally {
            head.run("dvm", "stop").success();
        }
    }

    @Test
    void optionsAndListsOfComponentsHold() {
        assertThat(head.shell("muster run -n 1 -l echo a").successLines()).containsExactly("head: [0] a");
        assertThat(head.shell("muster run -n 1 --mca iof ^hostname echo a").successLines())
                .containsExactly("a");
        assertThat(head.shell("muster run -n 1 --mca iof console,hostname echo a")
                        .successLines())
                .containsExactlyInAnyOrder("a", "head: a");
        assertThat(head.shell("muster run -n 1 --output-filename out echo a").success())
                .isEmpty();
        assertThat(folder.resolve("out.1.0")).hasContent("a");
    }
}
