package dev.muster.itests.bench.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.bench.soak.SoakJob.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The soak finds what is wrong with a launcher, for which a line of bash stands here. */
class SoakTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);
    private static final String SOUND =
            "for ((r = 1; r < $2; r++)); do MUSTER_RANK=$r \"${@:3}\"; done; MUSTER_RANK=0 exec \"${@:3}\"";

    @TempDir
    Path folder;

    @Test
    void eachKindHasItsShareAndPassesUnderASoundLauncher() throws Exception {
        Map<Kind, Long> shares = IntStream.range(0, 100).boxed().collect(groupingBy(SoakTest::kindOf, counting()));
        assertThat(Kind.values()).allMatch(kind -> Long.valueOf(kind.percent).equals(shares.get(kind)));

        Soak soak = soak(SOUND, AMPLE);
        for (Kind kind : Kind.values()) {
            assertThat(soak.launch(first(kind))).as(kind.title).isEmpty();
        }
    }

    @Test
    void aLauncherThatRunsNothingFailsEveryJobThatCanShowIt() throws Exception {
        Soak soak = soak("exit 0", AMPLE);
        for (Kind kind : Kind.values()) {
            if (kind != Kind.PLAIN && kind != Kind.KILLED_EARLY) {
                assertThat(soak.launch(first(kind))).as(kind.title).isPresent();
            }
        }
    }

    @Test
    void aClientWithNoEndIsHung() throws Exception {
        assertThat(soak("exec sleep 600", Duration.ofMillis(100)).launch(first(Kind.PLAIN)))
                .hasValueSatisfying(fault -> assertThat(fault).contains("had no end"));
    }

    @Test
    void reportsFaultsAndGrowthAndStopsAfterMany() throws Exception {
        List<String> report = new ArrayList<>();
        List<String> faults = soak(": >\"$FOLDER/$$\"; exit 121", AMPLE).run(150, report::add);

        assertThat(faults).hasSizeBetween(20, 30).anyMatch(fault -> fault.contains("ended with status 121"));
        assertThat(report.getLast()).contains("so the rest were left out").endsWith("these GREW: files.");
    }

    @Test
    void holdingsCountAProcessAndTheFilesBelowAFolder() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("job")).resolve("file"), "abc");
        Process process = new ProcessBuilder("sh", "-c", "echo; read -r line").start();
        try {
            assertThat(process.getInputStream().read()).isEqualTo('\n');
            Holdings held = Holdings.of(Stream.of(process.toHandle()), List.of(folder));

            assertThat(held).isEqualTo(new Holdings(1, held.residentKb(), 1, 3, 2, 3));
            assertThat(held.grownSince(held)).isEmpty();
            assertThat(held.grownSince(new Holdings(0, 0, 0, 0, 0, 0)))
                    .containsExactly("processes", "memory", "threads", "descriptors", "files");
        } finally {
            process.destroyForcibly();
        }
    }

    private Soak soak(String launcher, Duration deadline) {
        return new Soak(
                List.of("bash", "-c", launcher, "mpirun"),
                Map.of("FOLDER", folder.toString()),
                deadline,
                () -> Holdings.of(Stream.empty(), List.of(folder)));
    }

    private static Kind kindOf(int number) {
        return SoakJob.numbered(number, List.of()).kind();
    }

    private static int first(Kind kind) {
        return IntStream.range(0, 100)
                .filter(number -> kindOf(number) == kind)
                .findFirst()
                .orElseThrow();
    }
}
