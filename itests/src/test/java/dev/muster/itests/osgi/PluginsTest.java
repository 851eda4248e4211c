package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Third parties' bundles in the unpacked distribution. */
class PluginsTest {
    private static final String AWKWARD_NAME = "my muster+100%25 %";
    private static final int SLOTS = 4;

    @TempDir
    static Path built;

    private static Path modest;

    @TempDir
    Path folder;

    @BeforeAll
    static void buildThePlugin() throws Exception {
        modest = SamplePlugins.modest(900).buildInto(built.resolve(AWKWARD_NAME));
    }

    private static Muster withPlugins(Path... folders) {
        return Muster.local()
                .env(
                        "MUSTER_PLUGIN_PATH",
                        Stream.of(folders).map(Path::toString).collect(Collectors.joining(":")));
    }

    /** Leaves the number of ranks to the mapper; each prints a line. */
    private static Run.Result job(Muster muster, String... options) {
        List<String> words = new ArrayList<>(List.of("run", "-H", "localhost:" + SLOTS));
        words.addAll(List.of(options));
        words.addAll(List.of("echo", "rank"));
        return muster.run(words.toArray(String[]::new));
    }

    private static Run.Result ranks(int count) {
        return new Run.Result(0, "rank\n".repeat(count), "");
    }

    @Test
    void theSampleAsksForWhatBndAsksForByDefault() throws IOException {
        try (JarFile jar = new JarFile(modest.toFile())) {
            Attributes headers = jar.getManifest().getMainAttributes();
            assertThat(headers.getValue("Import-Package")).contains("java.util", "dev.muster.rmaps;version=");
            assertThat(headers.getValue("Require-Capability")).contains("osgi.ee");
        }
    }

    @Test
    void infoShowsItWithItsParameter() {
        Run.Result info = withPlugins(modest.getParent()).run("info", "--mca", "rmaps_modest_ranks", "3", "rmaps");
        assertThat(info.out())
                .containsSubsequence(
                        "component modest, priority 900\n",
                        "rmaps_modest_ranks = 3  (the command line)",
                        "How many",
                        "component round-robin");
    }

    @Test
    void itWinsByPriorityUnlessTheUserSaysOtherwise() {
        Muster muster = withPlugins(folder.resolve("absent"), modest.getParent());
        assertThat(job(muster)).isEqualTo(ranks(2));
        assertThat(job(muster, "--mca", "rmaps", "^modest")).isEqualTo(ranks(SLOTS));
        assertThat(job(muster, "--mca", "rmaps", "round-robin")).isEqualTo(ranks(SLOTS));
    }

    @Test
    void oneOfLowPriorityServesWhenItIsNamed() throws Exception {
        SamplePlugins.modest(1).buildInto(folder);
        assertThat(job(withPlugins(folder))).isEqualTo(ranks(SLOTS));
        assertThat(job(withPlugins(folder), "--mca", "rmaps", "modest")).isEqualTo(ranks(2));
    }

    @Test
    void itsParameterIsUsedAndChecked() {
        Muster muster = withPlugins(modest.getParent());
        assertThat(job(muster, "--mca", "rmaps_modest_ranks", "3")).isEqualTo(ranks(3));
        assertRefused(job(muster, "--mca", "rmaps_modest_ranks", "5"), "cannot be '5'", "from 1 to 4");
        assertRefused(job(muster, "--mca", "rmaps_modest_rnaks", "3"), "Did you mean rmaps_modest_ranks?");
    }

    @Test
    void itIsFoundInACopyOfTheInstallation() throws IOException {
        Path home = folder.resolve(AWKWARD_NAME);
        Muster copy = Muster.local().copiedTo(home);
        Files.copy(modest, home.resolve("plugins/modest.jar"));
        Files.writeString(home.resolve("etc/mca-params.conf"), "rmaps_modest_ranks = 1\n");
        assertThat(job(copy)).isEqualTo(ranks(1));
    }

    @Test
    void daemonsLoadItToo() throws Exception {
        SamplePlugins.chain().buildInto(folder);
        Path agent = Files.writeString(folder.resolve("agent"), "unset MUSTER_PLUGIN_PATH; exec /bin/sh -c \"$2\"\n");
        Run.Result result = withPlugins(folder)
                .env("MUSTER_MCA_plm_ssh_agent", "sh '" + agent + "'")
                .env("MUSTER_MCA_oob_tcp_if_include", "lo")
                .run("run", "--mca", "routed_base_verbose", "1", "-H", "host1,host2", "echo", "rank");
        assertThat(result.err()).contains("link 0 of the chain", "link 1 of the chain", "link 2 of the chain");
        assertThat(result.out()).isEqualTo("rank\nrank\n");
        assertThat(result.status()).isZero();
    }

    @Test
    void aCorruptJarGivesOneWarningAndTheJobRuns() throws IOException {
        Path jar = Files.write(folder.resolve("cut.jar"), Arrays.copyOf(Files.readAllBytes(modest), 200));
        assertWarned(job(withPlugins(folder, modest.getParent())), 2, jar + " is left out");
        assertRefused(
                job(withPlugins(folder), "--mca", "rmaps", "modest"),
                "no component 'modest'",
                "  the plug-in " + jar,
                "cannot be read as a jar");
        assertWarned(job(withPlugins(folder), "--mca", "rmaps", "^modest"), SLOTS, jar + " is left out");
    }

    @Test
    void aPlainJarIsLeftOut() throws IOException {
        new JarOutputStream(Files.newOutputStream(folder.resolve("plain.jar")), new Manifest()).close();
        assertWarned(job(withPlugins(folder)), SLOTS, "it is no OSGi bundle");
    }

    @Test
    void oneForAMisspeltFrameworkIsLeftOut() throws Exception {
        new PluginBuilder("org.example.lost").source("""
                package org.example.lost;

                @dev.muster.core.Provides(framework = "rmap", name = "lost", priority = 1)
                public class Lost {}
                """).buildInto(folder);
        assertWarned(job(withPlugins(folder)), SLOTS, "there is no framework 'rmap'");
    }

    @Test
    void ofTwoWithOneNameTheFirstServes() throws Exception {
        SamplePlugins.modest(1).buildInto(folder);
        assertWarned(job(withPlugins(modest.getParent(), folder)), 2, "(" + modest + ") has that name already");
    }

    @Test
    void itMayUseAllOfTheJdkButNotWriteAmongTheRanksOutput() throws Exception {
        SamplePlugins.needy("javax.xml.XMLConstants").buildInto(folder);
        assertThat(job(withPlugins(folder)))
                .isEqualTo(new Run.Result(0, ranks(SLOTS).out(), "found javax.xml.XMLConstants\n"));
    }

    @Test
    void itMayUseALibraryBundleAndCanBeLeftOutWhenThatIsMissing() throws Exception {
        Path library = new PluginBuilder("org.example.library")
                .source("package org.example.library; public class Tool {}")
                .instruction("Export-Package", "org.example.library")
                .buildInto(folder.resolve("libraries"));
        SamplePlugins.needy("org.example.library.Tool").against(library).buildInto(folder);

        assertWarned(job(withPlugins(folder)), SLOTS, "needs the package org.example.library,");
        assertRefused(
                job(withPlugins(folder), "--mca", "errmgr", "needy"),
                "cannot load errmgr-needy",
                "org.example.needy.jar",
                "needs the package org.example.library,",
                "Put that library's bundle beside the plug-in",
                "--mca errmgr ^needy");
        assertThat(job(withPlugins(folder), "--mca", "errmgr", "^needy")).isEqualTo(ranks(SLOTS));

        // Two plug-ins may each come with a copy of it.
        Files.copy(library, library.resolveSibling("copy.jar"));
        assertThat(job(withPlugins(folder, library.getParent())).err()).isEqualTo("found org.example.library.Tool\n");
    }

    private static void assertRefused(Run.Result result, String... words) {
        assertThat(result.failure(Refusal.EXIT_STATUS)).contains(words);
        assertThat(result.out()).isEmpty();
    }

    private static void assertWarned(Run.Result result, int ranks, String words) {
        assertThat(result.err()).hasLineCount(1).startsWith("muster: ").contains(words);
        assertThat(result.out()).isEqualTo(ranks(ranks).out());
        assertThat(result.status()).isZero();
    }
}
