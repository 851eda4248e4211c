package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a newcomer does first. It sees what is committed, and not the working tree. */
class CloneTest {
    @TempDir
    Path folder;

    @Test
    void theFirstCommandOfTheReadmeBuildsAndRunsAFreshClone() {
        Needs.file(Muster.ROOT + "/.git");
        Path clone = folder.resolve("a clone");
        Run.toEnd("git", "-c", "advice.detachedHead=false", "clone", "-q", "file://" + Muster.ROOT, clone.toString())
                .success();
        String command = Run.read(clone.resolve("README.md"))
                .lines()
                .filter(line -> line.startsWith("$ "))
                .findFirst()
                .orElseThrow()
                .substring(2);

        // With the caller's environment, which Maven may need to reach its repository.
        try (Run run = new Run(new ProcessBuilder("bash", "-c", command).directory(clone.toFile()))) {
            Run.Result result = run.finish();
            assertThat(result.status()).as(result.toString()).isZero();
            assertThat(result.err()).startsWith("muster: building");
            assertThat(result.out()).isEqualTo(Run.toEnd("hostname").success().repeat(4));
        }
        assertThat(Run.toEnd("git", "-C", clone.toString(), "status", "--porcelain")
                        .success())
                .isEmpty();
    }
}
