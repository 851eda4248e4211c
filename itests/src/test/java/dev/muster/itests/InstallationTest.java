package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive and its launcher script. */
class InstallationTest {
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
}
