package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The component that the authors' page shows, which copies from a shared file system. */
class FilemPluginsTest {
    private static final String IMPORTS = """
            package org.example.copy;
            import dev.muster.core.*;
            import dev.muster.filem.*;
            import dev.muster.files.*;
            import dev.muster.routed.Messenger;
            import java.io.IOException;
            import java.nio.file.*;
            """;
    private static final String JOB = " -n 2 --map-by node --preload-binary --preload-files in ./show | sort";

    @TempDir
    static Path folder;

    @BeforeAll
    static void install() throws Exception {
        String page = Files.readString(Muster.ROOT.resolve("docs/internals/frameworks/filem.md"));
        String example = page.substring(page.indexOf("@Provides"), page.indexOf("```\n", page.indexOf("@Provides")));
        String idle = example.replace("CopyFilem", "IdleFilem")
                .replace("\"copy\"", "\"idle\"")
                .replace("copy(files, folder, tasks)", "folder");
        new PluginBuilder("org.example.copy")
                .source(IMPORTS + example)
                .source(IMPORTS + idle)
                .buildInto(folder.resolve("plugins"));
        head().shell("""
                        mkdir -p in/deep; echo data > in/deep/file
                        printf '#!/bin/sh\\necho $(hostname) $(cat in/deep/file) ${PWD##*/}\\n' > show; chmod +x show
                        """).success();
    }

    private static Muster head() {
        return Cluster.head()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder.resolve("plugins"))
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    @Test
    void itServesOnSeveralHostsAndInADvm() {
        String[] copied = {"node1 data muster-preloaded", "node2 data muster-preloaded"};
        assertThat(head().shell("muster run --mca filem copy -H node1,node2" + JOB)
                        .successLines())
                .containsExactly(copied);
        head().shell("muster dvm start -H node1,node2").success();
        try {
            assertThat(head().shell("muster run --mca filem copy --dvm default" + JOB)
                            .successLines())
                    .containsExactly(copied);
        } finally {
            head().run("dvm", "stop").success();
        }
    }

    @Test
    void aHostThatLacksTheFilesOrThePluginIsNamed() {
        String inOwnFolder = "mkdir /mnt/filem; trap 'rm -r /mnt/filem' EXIT; cp plugins/*.jar /mnt/filem; ";
        String run = "muster run --mca filem copy -H node1 --preload-files /mnt/filem true";
        assertThat(head().shell(inOwnFolder + run).failure(125)).contains("node1: cannot copy: /mnt/filem is missing");
        assertThat(head().shell(inOwnFolder + "MUSTER_PLUGIN_PATH=/mnt/filem " + run)
                        .failure(125))
                .contains("node1: ", "this host lacks the plug-in /mnt/filem/org.example.copy.jar");
    }

    @Test
    void noRankStartsWithoutTheFiles() {
        assertThat(head().shell("muster run -n 1 --mca filem idle --preload-files in true")
                        .failure(125))
                .contains("filem-idle has finished preloading, but 'in' is missing");
        String none = "muster run -n 1 --mca filem ^broadcast,copy,idle ";
        assertThat(head().shell(none + "--preload-files in true").failure(125)).contains("need a filem component");
        head().shell(none + "true").success();
    }
}
