package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive and its launcher script. */
class InstallationTest {
    private static final String FELIX = "org.apache.felix.framework.jar";

    @TempDir
    Path folder;

    /** What a rank finds mapped in the JVM that started it. */
    private static boolean usesStartUpCache(Muster muster) {
        return muster.run("run", "-n", "1", "sh", "-c", "cat /proc/$PPID/maps")
                .success()
                .contains(".aot");
    }

    @Test
    void theArchiveRunsWhereverItIsUnpackedAndStartsFromItsCache() {
        Muster.local()
                .in(folder)
                .shell("mkdir 'a b'; tar -C 'a b' -xf " + Muster.HOME + "-*.tar.gz")
                .success();
        assertThat(usesStartUpCache(Muster.local().at(folder.resolve("a b/muster"))))
                .isTrue();
    }

    @Test
    void aJarThatHasChangedIsNotServedFromTheCache() {
        Muster copy = Muster.local().copiedTo(folder.resolve("copy"));
        copy.shell("touch -d tomorrow " + copy.home() + "/lib/dev.muster.runtime.jar")
                .success();
        assertThat(usesStartUpCache(copy)).isFalse();
    }

    @Test
    void theCacheHoldsEveryJarButFelixByteForByte() throws IOException {
        List<String> classPath = Files.readAllLines(Muster.HOME.resolve("lib/classpath"));
        Map<String, ByteBuffer> joined = classesOf(Muster.HOME.resolve("lib/cache/" + classPath.getFirst() + ".jar"));
        assertThat(joined.keySet()).contains("dev/muster/oob/tcp/Handshake.class");
        for (String jar : classPath.getLast().split(" ", -1)) {
            classesOf(Muster.HOME.resolve("lib").resolve(jar)).forEach((name, code) -> {
                boolean same = code.equals(joined.remove(name));
                assertThat(same || jar.equals(FELIX)).as("%s of %s", name, jar).isTrue();
            });
        }
        assertThat(joined.keySet()).as("classes of no jar").isEmpty();
    }

    private static Map<String, ByteBuffer> classesOf(Path jar) throws IOException {
        Map<String, ByteBuffer> classes = new HashMap<>();
        try (ZipFile file = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(file.entries())) {
                if (entry.getName().matches("(?!META-INF/|module-info).*\\.class")) {
                    classes.put(
                            entry.getName(),
                            ByteBuffer.wrap(file.getInputStream(entry).readAllBytes()));
                }
            }
        }
        return classes;
    }

    @ParameterizedTest
    @EnumSource
    void oneVariableRunsStockFelixInTheHeadAndItsDaemons(Site site) {
        Muster muster = site.muster(folder);
        String jvm = muster.env("MUSTER_STOCK_FELIX", 1)
                .shell("$RUN -n 1 sh -c '" + SHOW_JVM + "'")
                .success();
        assertThat(jvm).contains("/lib/" + FELIX).doesNotContainPattern("/lib/cache/.*\\.(jar|aot)");
        assertThat(muster.env("MUSTER_STOCK_FELIX", "yes")
                        .shell("$RUN -n 1 true")
                        .failure(125))
                .contains("MUSTER_STOCK_FELIX cannot be 'yes'");
    }

    @Test
    void theOrderOfProvidersIsLeftAloneOnceTheJdksSettingsHaveAnotherTime() {
        Muster copy = Muster.local().copiedTo(folder.resolve("copy"));
        String showOptions = "muster run -n 1 sh -c 'cat /proc/$PPID/cmdline'";
        Needs.that(
                copy.shell("ls " + copy.home() + "/lib/cache").success().contains("providers"),
                "a JDK with the usual security providers");
        assertThat(copy.shell(showOptions).success()).contains("-Djava.security.properties=");
        copy.shell("touch " + copy.home() + "/lib/cache/*providers").success();
        assertThat(copy.shell(showOptions).success()).doesNotContain("-Djava.security.properties=");
    }

    @Test
    void worksThroughALinkWithNoPathAndAWrongJavaHome() throws IOException {
        Needs.that(System.getProperty("java.home").startsWith("/usr/lib/jvm/"), "JDK 25 in /usr/lib/jvm");
        Files.createSymbolicLink(folder.resolve("link"), Muster.HOME.resolve("bin/muster"));
        assertThat(Muster.local()
                        .in(folder)
                        .shell("PATH= JAVA_HOME=/nowhere ./link run -n 1 /bin/echo hello")
                        .success())
                .isEqualTo("hello\n");
    }

    @Test
    void withoutAJdkOneLineSaysWhatToInstall() {
        Needs.root();
        Run.Result result = Muster.local().under("unshare", "--mount").shell("""
                for jdks in /usr/lib/jvm /usr/java /opt/java; do [ ! -d $jdks ] || mount -t tmpfs none $jdks; done
                JAVA_HOME= muster --version""");
        assertThat(result.failure(125)).hasLineCount(1).contains("JDK 25", "install");
    }

    @Test
    void needsNoRootAndNoWritableInstallation() {
        Needs.root();
        Muster copy = Muster.local().in(folder).copiedTo(folder.resolve("copy"));
        copy.shell("chmod -R a+rX .").success();
        assertThat(copy.under("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                        .run("run", "-n", "2", "id", "-u")
                        .success())
                .isEqualTo("65534\n65534\n");
    }

    @Test
    void eachSourceOfParametersBeatsTheNext() throws IOException {
        Muster muster =
                Muster.local().in(folder).copiedTo(folder.resolve("copy")).env("XDG_CONFIG_HOME", folder);
        assertThat(muster.run("info", "routed", "tree").success()).contains("routed_tree_radix = 32  (default)");
        Path site = Files.writeString(folder.resolve("copy/etc/mca-params.conf"), "routed_tree_radix = 2\n");
        assertThat(muster.run("info").success()).contains("= 2  (" + site + ", line 1)");
        Files.writeString(
                Files.createDirectory(folder.resolve("muster")).resolve("mca-params.conf"), "routed_tree_radix=3");
        assertThat(muster.run("info").success()).contains("routed_tree_radix = 3 ");
        Files.writeString(folder.resolve("tune"), "routed_radix = 4\r\n");
        assertThat(muster.run("info", "--tune", "tune").success()).contains("= 4  (tune, line 1)");
        Muster withVariable = muster.env("MUSTER_MCA_routed_tree_radix", 5);
        assertThat(withVariable.run("info", "--tune", "tune").success())
                .contains("= 5  (MUSTER_MCA_routed_tree_radix)");
        assertThat(withVariable
                        .run("info", "routed", "--mca", "routed_tree_radix", "6", "--json")
                        .success())
                .startsWith("{\"components\":[{\"framework\":\"routed\",\"name\":\"tree\",\"priority\":50,")
                .contains("{\"name\":\"routed_tree_radix\",\"value\":\"6\",\"source\":\"the command line\"");
    }

    @Test
    void parametersThatAreNotOursReachTheRanks() {
        assertThat(Muster.local().shell("""
                muster run -n 1 --mca btl self,tcp --mca site_thing '-x y' --mca routed radix --mca plm rsh \\
                  printenv OMPI_MCA_btl OMPI_MCA_site_thing""").success()).isEqualTo("self,tcp\n-x y\n");
    }

    /** Muster may close a descriptor while ls lists them. */
    private static final String SHOW_JVM = "cat /proc/$PPID/maps; ls -l /proc/$PPID/fd 2>/dev/null; true";

    /** Prints each descriptor of a jar with its position, which is "end" once the JVM has read only the jar's index. */
    private static final String SHOW_JARS = """
            cd /proc/$PPID/fd
            for fd in *; do
              case $(readlink $fd) in *.jar)
                read -r _ position <../fdinfo/$fd
                [ $position = $(stat -Lc %s $fd) ] && position=end
                echo "jar at $position"
              esac
            done""";

    /** Either would cost more than the rest of such a job. */
    @ParameterizedTest
    @EnumSource
    void anOrdinaryStartLinksNoForeignCallAndReadsNoClassFromAJar(Site site) {
        String jvm = site.muster(folder)
                .shell("$RUN -n 1 sh -c '" + SHOW_JVM + "\n" + SHOW_JARS + "'")
                .success();

        assertThat(jvm).containsPattern("/lib/cache/.*\\.so").doesNotContain("libsyslookup");
        // The launcher's descriptor, and that of the boot class path.
        assertThat(jvm.lines().filter(line -> line.startsWith("jar at ")))
                .containsExactlyInAnyOrder("jar at 0", "jar at end");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm copy/lib/cache/*.so", "truncate -s 10 copy/lib/cache/*.so", "rm -r copy/lib/cache"})
    void daemonsServeMpiWithoutTheCompiledCalls(String damage) throws IOException {
        Muster head = Cluster.head().in(folder);
        Muster copy = head.copiedTo(folder.resolve("copy"));
        head.shell(damage).success();
        Files.writeString(
                folder.resolve("agent"), "exec ssh \"$1\" \"${2/'" + Muster.HOME + "'/'" + copy.home() + "'}\"");

        String out = head.shell("muster run -H node1,node2 --mca plm_ssh_agent 'bash agent' " + Mpi.QUICK
                        + " sh -c 'grep -c libsyslookup /proc/$PPID/maps >>linked; exec " + Mpi.OMPI4.check() + "'")
                .success();

        assertThat(out).isEqualTo("ok size=2 nodes=2\n");
        assertThat(Files.readAllLines(folder.resolve("linked"))).hasSize(2).doesNotContain("0");
    }
}
