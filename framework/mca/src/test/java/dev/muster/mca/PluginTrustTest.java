package dev.muster.mca;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTrustTest {
    @TempDir
    Path home;

    private Path jar;

    @BeforeEach
    void makeAJar() throws IOException {
        jar = Files.createFile(
                Files.createDirectories(home.resolve("site/plugins")).resolve("a.jar"));
    }

    @Test
    void othersMayWriteToNoStepOfTheWay() throws IOException {
        for (Path step : List.of(jar, jar.getParent(), home.resolve("site"))) {
            assertAccepted();
            Files.setAttribute(step, "unix:mode", 0757);
            assertRefused(jar, "other users can write to " + step.toRealPath() + "\n");
            Files.setAttribute(step, "unix:mode", 0755);
        }
    }

    @Test
    void aStickyFolderWillDoAboveThePluginsButNotForThem() throws IOException {
        Files.setAttribute(home.resolve("site"), "unix:mode", 01777);
        assertAccepted();
        Files.setAttribute(jar.getParent(), "unix:mode", 01777);
        assertRefused(jar, "other users can write to " + jar.getParent());
    }

    @Test
    void theWayThroughEachLinkCounts() throws IOException {
        Path open = Files.createDirectory(home.resolve("open"));
        Files.createSymbolicLink(open.resolve("second"), jar.getParent());
        Path first = Files.createSymbolicLink(home.resolve("first"), Path.of("open/second"));
        Files.setAttribute(open, "unix:mode", 0777);
        assertRefused(first.resolve("a.jar"), "other users can write to " + open.toRealPath());
    }

    @Test
    void neitherAStrangerNorASharedGroupIsTrusted() throws IOException {
        assumeTrue(Files.getAttribute(jar, "unix:uid").equals(0), "only root can give a file away");
        Files.setAttribute(jar, "unix:mode", 0664);
        assertAccepted();
        Files.setAttribute(jar, "unix:gid", 4321);
        assertRefused(jar, "other users can write to");
        Files.setAttribute(jar, "unix:uid", 4321);
        assertRefused(jar, "belongs to 4321");
    }

    private void assertAccepted() {
        assertThatCode(() -> new PluginTrust(home).require(jar)).doesNotThrowAnyException();
    }

    private void assertRefused(Path path, String words) {
        assertThatThrownBy(() -> new PluginTrust(home).require(path)).hasMessageContaining(words);
    }
}
