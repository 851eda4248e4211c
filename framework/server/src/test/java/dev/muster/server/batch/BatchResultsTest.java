package dev.muster.server.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.dvm.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchResultsTest {
    /** The status of a job whose batch is killed before it is recorded. */
    private static final int UNRECORDED = -1;

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    private Path results() {
        return folder.resolve("results");
    }

    @BeforeEach
    void createBatchFiles() throws IOException {
        Files.createFile(folder.resolve("jobs"));
        Files.createFile(folder.resolve("other"));
    }

    private BatchResults open(String batchFile, String arguments, boolean resume) {
        String path = batchFile.equals("-") ? "-" : folder.resolve(batchFile).toString();
        return BatchResults.open(results().toString(), path, arguments, resume, warnings::add);
    }

    /** Returns the jobs that ran, each as its word and its number. */
    private List<String> resume(List<String> lines, ToIntFunction<String> status) {
        List<String> ran = new ArrayList<>();
        try (BatchResults results = open("jobs", "./solver '{}'", true)) {
            for (int i = 0; i < lines.size(); i++) {
                String word = lines.get(i);
                results.toRun(new BatchFile.JobEntry(i + 1, List.of(Bytes.utf8(word)), null))
                        .ifPresent(job -> {
                            ran.add(word + job.number());
                            int ending = status.applyAsInt(word + job.number());
                            if (ending != UNRECORDED) {
                                results.add(job, JobResult.withoutRanks(ending, Instant.EPOCH));
                            }
                        });
            }
        }
        return ran;
    }

    private List<String> resume(String... lines) {
        return resume(List.of(lines), _ -> 0);
    }

    @Test
    void onlyWhatHasNotSucceededRunsAgain() {
        resume(
                List.of("a", "b", "c", "d"),
                job -> Map.of("b2", 1, "c3", UNRECORDED).getOrDefault(job, 0));
        assertThat(resume("a", "b", "c", "d")).containsExactly("b2", "c3");
        assertThat(resume("a", "b", "c", "d")).isEmpty();
    }

    @Test
    void aJobKeepsItsNumberWhenLinesMoveAndANewOneTakesNoOthers() {
        resume(List.of("a", "b", "c"), job -> job.equals("b2") ? 1 : 0);
        assertThat(resume("x", "c", "a", "b", "y")).containsExactly("x4", "b2", "y5");
    }

    @Test
    void repeatedLinesCountEach() {
        resume(List.of("a", "a", "a"), job -> job.equals("a2") ? 0 : UNRECORDED);
        assertThat(resume("a", "a", "a", "a")).containsExactly("a1", "a3", "a4");
        assertThat(resume("a", "a", "a", "a")).isEmpty();
    }

    @Test
    void aFileCutAtAnyByteLosesOnlyItsLastRecord() throws IOException {
        resume("a", "b");
        byte[] whole = Files.readAllBytes(results());
        int endOfFirst = Files.readString(results()).indexOf('\n');
        for (int length = 0; length <= whole.length; length++) {
            Files.write(results(), Arrays.copyOf(whole, length));
            int kept = length >= whole.length - 1 ? 2 : length >= endOfFirst ? 1 : 0;
            assertThat(resume("a", "b")).isEqualTo(List.of("a1", "b2").subList(kept, 2));
            assertThat(resume("a", "b")).isEmpty();
            assertThat(Files.readAllLines(results())).hasSize(2);
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void aDamagedRecordAmongGoodOnesDoesNotCount() throws IOException {
        resume("a", "b", "c");
        List<String> records = Files.readAllLines(results());
        Files.writeString(
                results(),
                "\uFEFF" + records.get(0) + "\r\n\r\n" + records.get(1).substring(0, 30) + "\n" + records.get(2)
                        + "\n\0\0\0");
        assertThat(resume("a", "b", "c")).containsExactly("b2");
        assertThat(warnings).singleElement().asString().contains("line 3: this record was cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes", "notes\n", "{}", "[1]\n", "{\"line\":1,\"status\":null}", "{\"status\":0.5}"})
    void whatIsNoResultsFileIsRefusedAndKept(String content) throws IOException {
        Files.writeString(results(), content);
        assertThatThrownBy(() -> resume("a")).hasMessageContaining("line 1: this is not the record of a job");
        assertThat(Files.readString(results())).isEqualTo(content);
    }

    @Test
    void aRecordThatHasOnlyALineNumberIsRefused() throws IOException {
        Files.writeString(results(), "{\"line\":1,\"status\":0,\"hosts\":[]}\n");
        assertThatThrownBy(() -> resume("a")).hasMessageContaining("names its job only by a line");
    }

    @Test
    void anotherSweepMayReplaceTheResultsButNotResumeThem() {
        resume("a");
        assertThatThrownBy(() -> open("jobs", "./other", true))
                .hasMessageContaining("its arguments: ./solver '{}'\n  now: ./other");
        assertThatThrownBy(() -> open("other", "./solver '{}'", true))
                .hasMessageContaining("its file of jobs: jobs\n  now: other");
        open("-", "./solver '{}'", true).close();
        assertThat(resume("a")).isEmpty();
        open("other", "./other", false).close();
        assertThat(results()).isEmptyFile();
    }

    @Test
    void whateverIsAddedAndLostEachJobSucceedsOnceUnderANumberOfItsOwn() throws IOException {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            Files.deleteIfExists(results());
            List<String> lines = new ArrayList<>();
            Map<String, String> succeeded = new HashMap<>();
            for (int run = 1; run <= 8; run++) {
                for (int added = random.nextInt(8); added > 0; added--) {
                    lines.add(random.nextInt(lines.size() + 1), Character.toString('a' + random.nextInt(12)));
                }
                boolean last = run == 8;
                resume(lines, job -> {
                    assertThat(succeeded).doesNotContainKey(job.substring(1));
                    int status = last ? 0 : random.nextInt(UNRECORDED, 2);
                    if (status == 0) {
                        succeeded.put(job.substring(1), job.substring(0, 1));
                    }
                    return status;
                });
            }
            assertThat(succeeded.values()).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(lines);
        }
    }
}
