package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One plug-in serves the daemons and the Java ranks. */
class JavaRankPluginsTest {
    private static final String VERBOSE = " --mca grpcomm_base_verbose 1 ";
    private static final String SUM = "sum 1";

    @TempDir
    static Path built;

    @TempDir
    Path folder;

    private static Path star;
    private static Path words;

    @BeforeAll
    static void build() throws Exception {
        JavaRanks.compile(built, Files.writeString(built.resolve("Sum.java"), """
                public class Sum {
                    public static void main(String[] arguments) throws Exception {
                        try (var job = dev.muster.client.Muster.join(); var channel = job.channel(7)) {
                            job.barrier();
                            if (job.rank() == 0) {
                                channel.send(0, new byte[1000]);
                            } else {
                                channel.receive(0);
                            }
                            var parts = job.allgather(new byte[] {(byte) job.rank()});
                            System.out.println("sum " + parts.stream().mapToInt(part -> part[0]).sum());
                        }
                    }
                }
                """));
        words = library("words", "1.2.0", "beside").buildInto(built.resolve("new"));
        library("words", "2.0.0", "too new").buildInto(built.resolve("newer"));
        Path inside = library("inner", "1.0.0", "inside").buildInto(built);
        // It outranks the built-in components, but takes only allgathers.
        star = new PluginBuilder("org.example.star")
                .against(words)
                .embed(inside)
                .source("""
                package org.example.star;
                import dev.muster.core.*;
                import dev.muster.grpcomm.*;
                import dev.muster.grpcomm.schedule.*;
                import dev.muster.routed.Messenger;
                import java.util.List;
                @Provides(framework = Grpcomm.FRAMEWORK, name = "star", priority = 60)
                public class StarGrpcomm implements Grpcomm {
                    public Bid bid(Node node, OperationFacts operation) {
                        return operation.isBarrier() ? Bid.PASS : Bid.TAKE;
                    }
                    public Collectives open(Node node, Messenger messenger) {
                        org.slf4j.Logger log = node.log(FRAMEWORK);
                        log.info("a star with {} and {}", org.example.words.Word.get(), org.example.inner.Word.get());
                        return ScheduledCollectives.open(node, messenger, "star", members -> {
                            int hub = members.get(members.size() - 1);
                            Ranges others = members.without(Ranges.of(hub));
                            return messenger.self() == hub
                                    ? List.of(Step.collect(others), Step.release(others))
                                    : Step.handIn(hub);
                        });
                    }
                }
                """)
                .buildInto(built);
        // The Maven plug-in of bnd writes this list, and PluginBuilder does not.
        try (FileSystem jar = FileSystems.newFileSystem(star)) {
            Path services = Files.createDirectories(jar.getPath("META-INF/services"));
            Files.writeString(services.resolve("dev.muster.core.Component"), "org.example.star.StarGrpcomm\n");
        }
    }

    private static PluginBuilder library(String name, String version, String word) {
        return new PluginBuilder("org.example." + name)
                .instruction("Bundle-Version", version)
                .instruction("Export-Package", "org.example." + name + ";version=" + version)
                .source("""
                package org.example.%s;
                public class Word {
                    public static String get() {
                        try (var in = Word.class.getResourceAsStream("Word.class")) {
                            return in.read() == 0xCA ? "%s" : "another resource";
                        } catch (java.io.IOException e) {
                            throw new IllegalStateException(e);
                        }
                    }
                }
                """.formatted(name, word));
    }

    private Muster with(Muster muster, Path... jars) throws IOException {
        for (Path jar : jars) {
            Files.copy(jar, folder.resolve(jar.getFileName()));
        }
        return JavaRanks.in(muster, built)
                .env("MUSTER_PLUGIN_PATH", built.resolve("newer") + ":" + folder)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    private static void assertEachRankLogged(Run.Result result, String... lines) {
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).containsExactly(SUM, SUM);
        for (String line : lines) {
            assertThat(result.err()).contains("rank 0: " + line, "rank 1: " + line);
        }
    }

    @Test
    void aBidderWithItsLibrariesServesOnSeveralHostsAndInADvm() throws IOException {
        Muster head = with(Cluster.head(), star, words);
        String[] lines = {"grpcomm: using tree", "grpcomm: using star", "grpcomm: a star with beside and inside"};
        Run.Result plain = head.shell("muster run -H node1:1,node2:1" + VERBOSE + "$JAVA Sum");
        assertEachRankLogged(plain, lines);
        assertThat(plain.err()).contains("[node1] grpcomm: using star", "[node2] grpcomm: using star");
        head.shell("muster dvm start -H node1:1,node2:1").success();
        try {
            // The client need not know of the DVM's plug-ins.
            assertEachRankLogged(
                    head.shell("MUSTER_PLUGIN_PATH= muster run --dvm default" + VERBOSE + "$JAVA Sum"), lines);
        } finally {
            head.run("dvm", "stop").success();
        }
    }

    @Test
    void aRoutedAnOobAndAnRmcastServeRanks() throws Exception {
        SamplePlugins.chain().buildInto(folder);
        SamplePlugins.wrapped().buildInto(folder);
        new PluginBuilder("org.example.each").source("""
                package org.example.each;
                import dev.muster.core.*;
                import dev.muster.rmcast.*;
                import dev.muster.rmcast.carrier.*;
                import dev.muster.routed.Messenger;
                @Provides(framework = Rmcast.FRAMEWORK, name = "each", priority = 900)
                public class EachRmcast implements Rmcast {
                    public Channels open(Node node, Messenger messenger, Bytes key, Channels.Listener listener) {
                        org.slf4j.LoggerFactory.getLogger("a library").info("nobody hears this");
                        return CarriedChannels.open(node, messenger, "each", new Carrier() {
                            public int fragmentBytes() { return MIN_FRAGMENT_BYTES; }
                            public int window() { return 8; }
                            public void attach(Sink sink) {
                                messenger.listen("rmcast.each.data", (from, in) -> sink.arrived(from, in.rest()));
                            }
                            public void carry(Ranges receivers, Bytes fragment) {
                                for (int to : receivers.toArray()) {
                                    messenger.sendDirect(to, "rmcast.each.data", dev.muster.oob.Lane.BULK, fragment);
                                }
                            }
                        }, listener);
                    }
                }
                """).buildInto(folder);
        Run.Result result = with(Cluster.head())
                .shell("muster run -H node1:1,node2:1 --mca oob wrapped --mca oob_base_verbose 1"
                        + " --mca routed_base_verbose 1 --mca rmcast_base_verbose 1 $JAVA Sum");
        assertEachRankLogged(result, "oob: using wrapped", "routed: link ", "rmcast: using each");
        assertThat(result.err()).doesNotContain("SLF4J");
    }

    @Test
    void anEssServesWithItsParameterUnderADaemonAndWithoutOne() throws Exception {
        new PluginBuilder("org.example.lone").source("""
                package org.example.lone;
                import dev.muster.core.*;
                import dev.muster.ess.*;
                import java.util.List;
                @Provides(framework = Ess.FRAMEWORK, name = "lone", priority = -1)
                public class LoneEss implements Ess {
                    static final Parameter<String> WORD = Parameter.text("ess_lone_word", "", "What it prints");
                    public List<Parameter<?>> parameters() { return List.of(WORD); }
                    record Alone(Namespace namespace, int rank, Bytes key) implements Membership {
                        public java.util.function.IntFunction<Bytes> contacts(dev.muster.oob.Transport own) {
                            return _ -> own.contact();
                        }
                    }
                    public Membership open(Node node) {
                        System.out.println(node.get(WORD));
                        return new Alone(
                                new Namespace("lone", List.of("here"), TaskMap.of(0), List.of(1), 1), 0, node.random(32));
                    }
                }
                """).buildInto(folder);
        assertThat(with(Muster.local()).shell("""
                muster run -n 1 --mca ess lone --mca ess_lone_word handed $JAVA Sum
                MUSTER_MCA_ess=lone MUSTER_MCA_ess_lone_word=found $JAVA Sum
                """).successLines()).containsExactly("handed", "sum 0", "found", "sum 0");
    }

    @Test
    void aBundleOnTheClassPathLogsBesideTheApplicationsOwnSlf4j() {
        Muster muster = JavaRanks.in(Muster.local(), built).env("MUSTER_MCA_grpcomm_base_verbose", 1);
        for (String slf4j : List.of("", ":" + InstalledBundle.library("slf4j.api.jar"))) {
            Run.Result result = muster.shell("$JAVA:" + star + ":" + words + slf4j + " Sum");
            assertThat(result.status()).as(result.toString()).isZero();
            assertThat(result.err())
                    .contains("rank 0: grpcomm: a star with beside and inside")
                    .doesNotContain("SLF4J");
        }
    }

    /** The head has checked the jars by the time that the rank's script spoils one. */
    @Test
    void aRankRefusesAJarThatIsNotSafeOrNotTheHeads() throws IOException {
        Muster muster = with(Muster.local(), star, words);
        Path library = folder.resolve(words.getFileName());
        assertThat(refusal(muster, "chmod o+w " + library)).contains("other users can write to " + library);
        muster.shell("chmod o-w " + library).success();
        assertThat(refusal(muster, "cp " + built + "/newer/*.jar " + folder.resolve(star.getFileName())))
                .contains("this host has org.example.words 2.0.0, and the head has org.example.star");
    }

    private static String refusal(Muster muster, String spoil) {
        Run.Result result = muster.env("SPOIL", spoil).shell("muster run -n 1 sh -c \"$SPOIL; $JAVA Sum\"");
        assertThat(result.status()).as(result.toString()).isOne();
        return result.err();
    }

    @Test
    void withoutADaemonAJarThatLacksItsLibraryIsLeftOutWithAWarning() throws IOException {
        Muster muster = with(Muster.local(), star);
        Run.Result result = muster.shell("$JAVA Sum");
        assertThat(result.lines()).containsExactly("sum 0");
        assertThat(result.err()).containsOnlyOnce("is left out").contains("needs the package org.example.words");
        assertThat(muster.shell("MUSTER_MCA_grpcomm=star $JAVA Sum").err()).contains("grpcomm has no component 'star'");
    }

    @Test
    void theReleasedLibraryRunsBesideAPluginThatNeverServes() throws Exception {
        SamplePlugins.flat("1.0.0").buildInto(folder);
        Path released = Muster.ROOT.resolve("itests/released/records/0.1.0/muster-client.jar");
        // One rank has each library, so they must agree on every message.
        assertThat(with(Muster.local())
                        .env("OLD", System.getProperty("java.home") + "/bin/java -cp " + released + ":" + built)
                        .shell("muster run --oversubscribe -n 1 $OLD Sum : -n 1 $JAVA Sum")
                        .successLines())
                .containsExactly(SUM, SUM);
    }
}
