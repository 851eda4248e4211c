package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.osgi.PluginBuilder;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bash completion, with a plug-in installed. */
class CompletionTest {
    private static final String LOAD = "source \"$INSTALLED/share/bash-completion/completions/muster\"\n";

    @TempDir
    static Path folder;

    private static Muster muster;

    @BeforeAll
    static void installAPlugin() throws Exception {
        new PluginBuilder("org.example.zigzag").source("""
                package org.example.zigzag;

                import dev.muster.core.*;
                import dev.muster.routed.*;
                import java.util.List;

                @Provides(framework = Routed.FRAMEWORK, name = "zigzag", priority = 1)
                public class Zigzag implements Routed {
                    public List<Parameter<?>> parameters() {
                        return List.of(Parameter.flag("routed_zigzag_left", true, "Whether it starts to the left"));
                    }

                    public Routes open(Node node, int size) {
                        throw new UnsupportedOperationException();
                    }
                }
                """).buildInto(folder.resolve("plugins"));
        Files.createFile(folder.resolve("plain file"));
        muster = Muster.local()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder.resolve("plugins"))
                .env("INSTALLED", Muster.HOME)
                .env(
                        "PATH",
                        Muster.HOME + "/bin:" + Muster.HOME + "/mpi/bin:" + Muster.HOME
                                + "/mpi/ompi/bin:/usr/bin:/bin");
    }

    private static List<String> offers(String line) {
        return muster.env("LINE", line).shell(LOAD + """
                set -u
                COMP_LINE=$LINE COMP_POINT=${#LINE}
                _muster "${LINE%% *}"
                for offer in "${COMPREPLY[@]}"; do echo "$offer"; done""").successLines();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            muster doc                                   | doctor
            muster run --tag-o                           | --tag-output
            muster run -H a:2,b --mca oob tcp -n 2 --mac | --machinefile
            muster sim --see                             | --seeds;--seed
            muster info rou                              | routed
            muster info --json routed z                  | zigzag
            muster run --mca routed_z                    | routed_zigzag_left
            muster run --mca=routed_z                    | routed_zigzag_left
            muster run -mca routed ^tree,z               | ^tree,zigzag
            muster map --mca routed_zigzag_left f        | false
            'muster run --stdin '                        | all;none
            muster run --hostfile pl                     | plain file;plugins
            muster run --wdir pl                         | plugins
            muster restart --seq 2 pl                    | plugins
            muster run -np 2 sha512s                     | sha512sum
            muster run true --ta                         |
            muster run true pla                          | plain file
            muster run true : --tag-o                    | --tag-output
            muster run -- true : --ta                    |
            mpiexec --mca routed z                       | zigzag
            muster run --mca dialect hydra -prepend-r    | -prepend-rank
            orterun --display-m                          | --display-map
            muster run -prepend-r                        |
            """)
    void offersWhatMayFollow(String line, String expected) {
        assertThat(offers(line)).containsOnly(expected == null ? new String[0] : expected.split(";", -1));
    }

    @Test
    void offersEveryCommand() {
        assertThat(offers("muster ")).containsAll(HelpTest.commands());
    }

    @Test
    void offersRunningJobs() {
        try (Run run = muster.start("run", "-n", "1", "sh", "-c", "echo $MUSTER_JOB; exec sleep 600")) {
            String job = run.awaitLines(1).getFirst();
            assertThat(offers("muster kill ")).contains(job);
        }
    }

    @Test
    void theTabKeyCompletesInAnInteractiveBash() throws IOException {
        Files.writeString(folder.resolve("rc"), LOAD);
        Files.writeString(folder.resolve("keys"), "mpirun --mca=routed_z\tf\t--tag-o\t-n 1 echo pla\t>said\nexit\n");
        Run.Result result = muster.shell("setsid -w bash --rcfile rc -i <keys");
        assertThat(folder.resolve("said")).as(result.toString()).hasContent("[0] plain file");
    }
}
