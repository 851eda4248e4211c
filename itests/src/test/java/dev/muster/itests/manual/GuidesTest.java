package dev.muster.itests.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GuidesTest {
    @BeforeAll
    static void needTheCluster() {
        Needs.root();
        Needs.file("/usr/sbin/sshd");
        Needs.file("/usr/sbin/slurmctld");
        Needs.peer("bin");
    }

    static List<Path> guides() throws IOException {
        try (Stream<Path> pages = Files.list(Muster.ROOT.resolve("docs/guides"))) {
            return pages.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("guides")
    void theCommandsPrintWhatThePageShows(Path page) throws Exception {
        assertThat(new Guide(Files.readString(page)).steps())
                .anyMatch(step -> step.output().isPresent());
        assertThat(GuideRun.differences(Muster.ROOT, Muster.HOME, page)).isEmpty();
    }

    @Test
    void aStalePageFails(@TempDir Path folder) throws Exception {
        Path page = Files.writeString(folder.resolve("stale.md"), """
                ```console
                $ muster run -H node1:1 whoami
                user
                $ muster run -H node1:1 hostname
                node2
                $ muster run -n 1 --no-such-option true
                ...
                $ exit 0
                ```
                """);
        assertThat(GuideRun.differences(Muster.ROOT, Muster.HOME, page))
                .satisfiesExactly(
                        wrongOutput -> assertThat(wrongOutput).contains(":4: ", "\nnode1\n"),
                        wrongStatus -> assertThat(wrongStatus).contains(":6: ", "[status 125]"),
                        cutShort -> assertThat(cutShort).contains(":8: "));
    }
}
