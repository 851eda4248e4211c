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

/** The example {@code hook scratch}, hooks that misbehave, and a site's locks. */
class HookPluginsTest {
    private static final String JOB = " -n 2 --map-by node sh -c 'touch $TMPDIR/left && echo $TMPDIR'";

    @TempDir
    Path folder;

    private Path root;
    private Path plugins;
    private Muster head;

    @BeforeEach
    void install() throws IOException {
        root = Files.createDirectory(folder.resolve("root"));
        plugins = Files.createDirectory(folder.resolve("plugins"));
        Files.copy(ExampleProject.jar("hook-scratch"), plugins.resolve("scratch.jar"));
        head = Cluster.head()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", plugins)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("MUSTER_MCA_hook_scratch_root", root);
    }

    private void assertEachNodeHadAFolder(Run.Result result) {
        assertThat(result.successLines())
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(path -> path.startsWith(root + "/job-"));
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void itServesOnSeveralHostsAndInADvm() {
        assertEachNodeHadAFolder(head.shell("muster run -H node1,node2" + JOB));
        head.shell("muster dvm start -H node1,node2").success();
        try {
            assertThat(head.shell("muster run --dvm default --mca hook_scratch_root /nowhere" + JOB)
                            .failure(125))
                    .contains("hook-scratch refused the job", "no scratch space at /nowhere");
            assertEachNodeHadAFolder(head.shell("muster run --dvm default" + JOB));
        } finally {
            head.run("dvm", "stop").success();
        }
    }

    @Test
    void aLaterHookThatThrowsFailsTheJobAndTheEarlierOneCleansUp() throws Exception {
        new PluginBuilder("org.acme.faulty").source("""
                        package org.acme;
                        import dev.muster.core.*;
                        import dev.muster.hook.*;
                        @Provides(framework = "hook", name = "faulty", priority = 1)
                        public class Faulty implements Hook {
                            public void onNode(Node node, HookedJob job, NodeSteps steps) {
                                steps.eachRank(rank -> { throw new java.io.IOException("saw " + rank.environment().text("TMPDIR")); });
                            }
                        }""").buildInto(plugins);
        Run.Result result = head.shell("muster run -H node1:1 --mca errmgr restart echo ran");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.err())
                .contains("node1: the step for the ranks of hook-faulty failed", "faulty.jar", root + "/job-");
        assertThat(result.out()).isEmpty();
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void aHookThatThrowsAfterItHasStartedTheRanksEndsThem() throws Exception {
        new PluginBuilder("org.acme.faulty").source("""
                        package org.acme;
                        import dev.muster.core.*;
                        import dev.muster.hook.*;
                        @Provides(framework = "hook", name = "faulty", priority = 1)
                        public class Faulty implements Hook {
                            public void onNode(Node node, HookedJob job, NodeSteps steps) {
                                steps.aroundOdls((launch, odls) -> (on, conditions, ranks, listener) -> {
                                    odls.launch(on, conditions, ranks, listener);
                                    throw new IllegalStateException("too late");
                                });
                            }
                        }""").buildInto(plugins);
        Run.Result result = head.shell("touch starts; muster run -H node1:1 sh -c 'echo $$ >>starts; exec sleep 600'");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.err()).contains("faulty.jar", "too late").doesNotContain("internal error");
        assertThat(Files.readAllLines(folder.resolve("starts"))).hasSizeLessThan(2);
        Cluster.awaitNothingLeft("node1");
    }

    @Test
    void aScriptThatWouldNeverRunIsRefused() {
        assertThat(head.shell("muster run -n 1 --mca hook scratch --mca hook_script_prolog false true")
                        .failure(125))
                .contains("hook_script_prolog", "does not list script");
        assertThat(head.shell("muster run -n 1 --mca hook_prolog false true").failure(125))
                .contains("no parameter 'hook_prolog'", "hook_script_prolog");
    }

    @Test
    void aLockedHookStaysOnBesideTheUsersOwn() throws IOException {
        Muster site = head.copiedTo(folder.resolve("site")).env("RUN", "muster run -n 1");
        site.shell("""
                printf '#!/bin/sh\\necho $MUSTER_HOOK >>log\\n' >step; chmod +x step
                printf '%s\\n' "hook_script_prolog = $PWD/step" "hook_scratch_root = $PWD/root" >site/etc/locked-params.conf
                """).success();
        assertThat(site.shell("$RUN --mca hook scratch --mca hook_script_user_prolog step true; cat log")
                        .successLines())
                .containsExactly("prolog", "user_prolog");
        for (String attempt : new String[] {
            "$RUN --mca hook ^script true",
            "MUSTER_MCA_hook=^scratch $RUN true",
            "muster dvm start --name locked --mca hook ^script",
            "$RUN --mca hook_script_prolog /bin/true true",
            "$RUN --mca hook_base_epilog_timeout 0.001 true"
        }) {
            assertThat(site.shell(attempt).failure(125)).contains("this site has locked");
        }
        Files.writeString(plugins.resolve("scratch.jar"), "damaged");
        assertThat(site.shell("$RUN true").failure(125))
                .contains("hook_scratch_root", "is missing or cannot be loaded");
    }
}
