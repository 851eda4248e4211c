package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A third party's errmgr may mix its decisions, and may make them late. */
class MixedRestartsTest {
    @TempDir
    Path folder;

    /** In epoch 0, rank 0 kills its daemon once rank 1 runs. Its restart then has to wait for a new daemon. */
    private Run.Result run(String decisions) throws Exception {
        new PluginBuilder("org.example.mixed").source("""
                package org.example.mixed;

                import dev.muster.core.*;
                import dev.muster.errmgr.*;

                @Provides(framework = Errmgr.FRAMEWORK, name = "mixed", priority = 1)
                public class MixedErrmgr implements Errmgr {
                    public boolean survivesFailures() { return true; }

                    public java.util.function.Consumer<Failure> open(Node node, JobControl job) {
                        return failure -> { Ranges ranks = job.ranksOf(failure); %s };
                    }
                }
                """.formatted(decisions)).buildInto(folder.resolve("plugins"));
        Run.Result result = Cluster.head()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder.resolve("plugins"))
                .shell("""
                muster run --mca errmgr mixed -H node1,node2 sh -c '
                  case $MUSTER_RANK$MUSTER_EPOCH in
                    00) until [ -e up ]; do sleep 0.02; done; kill -9 $PPID; sleep 60;;
                    10) touch up; until [ -e again ]; do sleep 0.02; done;;
                    *) touch again;;
                  esac
                  echo $MUSTER_RANK $MUSTER_EPOCH'
                """);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.err().lines()).hasSize(1);
        return result;
    }

    @Test
    void aRestartOfAllReplacesOneThatIsUnderWay() throws Exception {
        Run.Result result = run("job.restart(ranks, false); job.restartAll();");
        assertThat(result.lines()).containsExactlyInAnyOrder("0 1", "1 1");
        assertThat(result.err()).contains("restarting the job");
    }

    @Test
    void aRankThatIsBeingRestartedIsNeitherStartedTwiceNorGivenUp() throws Exception {
        Run.Result result = run("job.restart(ranks, false); job.restart(ranks, true); job.giveUp(ranks);");
        assertThat(result.lines()).containsExactlyInAnyOrder("0 1", "1 0");
    }
}
