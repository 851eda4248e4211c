package dev.muster.itests.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the probes found out about each release still holds. */
class ReleasedBehaviourTest extends ReleaseFixture {
    /** Facts that were changed on purpose, each with the one that must hold in its place. */
    private static final Map<String, String> REPLACED = Map.of(
            // Wrappers reuse descriptor 3. It is still open and served, which PmiWireTest shows.
            "rank 2 of 3 gets PMI_FD=3", "rank 2 of 3 gets PMI_FD=41");

    static Stream<Arguments> probes() {
        return Release.all().stream()
                .flatMap(release ->
                        release.names("facts").stream().map(name -> Arguments.of(release, name.replace(".txt", ""))));
    }

    private static Run.Result probe(Muster muster, String name) {
        Needs.file("/usr/bin/python3");
        return muster.shell("\"$TOOLS/probe\" " + name);
    }

    private static List<String> lostFacts(Release release, String name, Run.Result found) {
        List<String> recorded =
                Run.read(release.file("facts/" + name + ".txt")).lines().toList();
        assertThat(recorded).isNotEmpty();
        return recorded.stream()
                .map(fact -> REPLACED.getOrDefault(fact, fact))
                .filter(fact -> !found.lines().contains(fact))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("probes")
    void everyRecordedFactStillHolds(Release release, String name) {
        Run.Result found = probe(muster(release), name);
        assertThat(lostFacts(release, name, found))
                .as("what no longer holds; %s", found)
                .isEmpty();
        assertThat(found.status()).as(found.err()).isZero();
    }

    /** The probe meets a launcher that wraps the real one and spoils one thing. */
    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            parameters ~ real "$@" | sed 's/"default":"ssh"/"default":"rsh"/' ~ plm_ssh_agent is 'ssh' by default
            options    ~ [[ $1 == dist && $* == *' -output '* ]] || real "$@" ~ dist takes -output and 1 values
            dvm        ~ real "$@" | sed 's/"used":/"busy":/'                 ~ dvm list: .dvms[].hosts[].used is there
            """)
    void aBreakIsFound(String name, String wrapper, String fact, @TempDir Path broken) throws IOException {
        Path launcher = Files.createDirectory(broken.resolve("bin")).resolve("muster");
        Files.writeString(launcher, """
                #!/bin/bash
                set -o pipefail
                real() { "$REAL/bin/muster" "$@"; }
                """ + wrapper + "\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        Run.Result found = probe(muster(FIRST).env("REAL", Muster.HOME).at(broken), name);
        assertThat(lostFacts(FIRST, name, found)).contains(fact).hasSizeLessThan(3);
    }

    /** Muster never reads a results file, so what must hold is that a reader of the old one can read a new one. */
    @ParameterizedTest
    @MethodSource("dev.muster.itests.released.Release#all")
    void theRecordedFactsCoverAStoredResultsFile(Release release) {
        Needs.file("/usr/bin/python3");
        assertThat(muster(release)
                        .shell("python3 \"$TOOLS/facts.py\" fields results <\"$RECORD/results.jsonl\"")
                        .successLines())
                .contains("results: .seconds is a number")
                .isSubsetOf(Run.read(release.file("facts/dvm.txt")).lines().toList());
    }
}
