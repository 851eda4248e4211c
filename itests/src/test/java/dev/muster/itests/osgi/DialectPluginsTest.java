package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.ExampleProject;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example {@code dialect aprun}, beside a dialect that is broken. */
class DialectPluginsTest {
    @Test
    void theExampleServesAndABrokenDialectStopsOnlyThoseWhoChooseIt(@TempDir Path folder) throws Exception {
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        Files.copy(ExampleProject.jar("dialect-aprun"), plugins.resolve("aprun.jar"));
        new PluginBuilder("org.example.broken").source("""
                package org.example.broken;

                import dev.muster.core.*;
                import dev.muster.dialect.*;
                import java.util.List;

                @Provides(framework = Dialect.FRAMEWORK, name = "broken", priority = 90)
                @Watches(prefixes = "BROKEN_")
                public class Broken implements Dialect {
                    public String launcher() {
                        return "nothing";
                    }

                    public List<Rule> rules() {
                        throw new IllegalStateException("no rules today");
                    }
                }
                """).buildInto(plugins);
        Muster muster = Muster.local().in(folder).env("MUSTER_PLUGIN_PATH", plugins);

        assertThat(muster.shell("muster run --mca dialect aprun -b -cc none -e A=1 printenv A")
                        .success())
                .isEqualTo("1\n");
        assertThat(muster.shell("APRUN_DEFAULT_MEMORY=1G muster run -n 1 true").failure(125))
                .contains("APRUN_DEFAULT_MEMORY=1G", "Ask the scheduler")
                .doesNotContain("no rules today");

        Run.Result unasked = muster.shell("BROKEN_X=1 muster run --pes 1 echo ran 2>&1");
        assertThat(unasked.success()).containsOnlyOnce("no rules today").endsWith("ran\n");
        assertThat(muster.shell("muster run --mca dialect broken echo ran 2>&1; echo $?")
                        .successLines())
                .noneMatch("ran"::equals)
                .anyMatch(line -> line.matches(".*org.example.broken.*no rules today"))
                .endsWith("125");
        assertThat(muster.run("info", "dialect", "broken").success()).contains("declines", "no rules today");
    }
}
