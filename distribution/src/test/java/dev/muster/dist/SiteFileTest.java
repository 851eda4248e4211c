package dev.muster.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import dev.muster.mca.SettingSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFileTest {
    private static final Set<String> AVAILABLE = Set.of("dev.muster.core", "dev.muster.a", "dev.muster.b", "lib");

    @TempDir
    Path folder;

    @BeforeEach
    void writeFeatures() throws IOException {
        Map<String, String> features = Map.of(
                "base", "dev.muster.core",
                "one", "include two\ndev.muster.a",
                "two", "INCLUDE\tbase # again\r\nb\r\nlib",
                "ping", "include pong",
                "pong", "include ping",
                "lost", "dev.muster.gone");
        for (Map.Entry<String, String> feature : features.entrySet()) {
            Files.writeString(folder.resolve(feature.getKey() + ".feature"), feature.getValue());
        }
    }

    private Site read(String text) throws IOException {
        return SiteFile.read(Files.writeString(folder.resolve("site"), text));
    }

    @Test
    void featuresIncludeEachOtherAndBundlesCanBeLeftOut() throws IOException {
        assertThat(Features.bundlesOf(read("features = One two\nwithout = b"), folder, AVAILABLE))
                .containsExactly("dev.muster.core", "lib", "dev.muster.a");
    }

    @Test
    void readsFormatOneAsPeopleSaveIt() throws IOException {
        Site site = read("\uFEFFFormat=1\r\n\r\nBundles\t= a b.jar, /c.jar, # two\r\njlink = Yes\r\n"
                + "Default\tplm_ssh_args = \"-p # 2\"\r\nlocked oob=tcp\r\nhostfile = hosts");
        assertThat(site.bundles().stream().map(Site.Entry::path))
                .containsExactly(folder.resolve("a b.jar"), Path.of("/c.jar"));
        assertThat(site.jlink()).isTrue();
        assertThat(site.hostfile().orElseThrow().path()).isEqualTo(folder.resolve("hosts"));
        assertThat(site.defaults().stream().map(SettingSources::line)).containsExactly("plm_ssh_args = \"-p # 2\"");
        assertThat(site.locked().stream().map(SettingSources::line)).containsExactly("oob = tcp");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            novelty;format = 2          | line 2: this file has format 2
            feature = one               | Did you mean features?
            features one                | line 1: cannot make sense
            default = x                 | default NAME = VALUE
            default a_b=1;locked A-b=1  | line 2: the parameter a_b is given on line 1 too
            jlink = perhaps             | jlink cannot be 'perhaps'
            features = onee             | Did you mean one?
            features = ping             | ping includes pong includes ping
            features = lost             | has no bundle 'dev.muster.gone'
            without = a                 | has a bundle 'a' to leave out
            """)
    void aMistakeIsRefused(String lines, String expected) {
        assertThatThrownBy(() -> Features.bundlesOf(read(lines.replace(';', '\n')), folder, AVAILABLE))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(expected);
    }
}
