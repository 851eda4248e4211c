package dev.muster.server.batch;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchEstimateTest {
    private final BatchEstimate estimate = new BatchEstimate();

    private void start(int jobs, Duration now) {
        for (int job = 0; job < jobs; job++) {
            estimate.submitted(now);
        }
        estimate.running(LongStream.range(0, jobs).boxed().toList(), now);
    }

    @Test
    void theFirstOfManyJobsToEndDoesNotSetThePaceAlone() {
        estimate.counted(200);
        start(50, ZERO);
        assertThat(estimate.text(ofMinutes(9))).isEqualTo("0 of 200 done, 50 running, 0 failed");
        estimate.ended(0, 3, ofMinutes(10));
        assertThat(estimate.text(ofMinutes(10))).isEqualTo("1 of 200 done, 49 running, 1 failed, about 30 min left");
    }

    @Test
    void skippedAndRefusedJobsAreDoneAndSayNothingOfThePace() {
        estimate.counted(104);
        for (int job = 0; job < 100; job++) {
            estimate.skipped();
        }
        start(2, ofHours(1));
        estimate.ended(0, 125, ZERO);
        assertThat(estimate.text(ofHours(1))).isEqualTo("101 of 104 done, 1 running, 1 failed");
        estimate.ended(1, 0, ofHours(2));
        assertThat(estimate.text(ofHours(3))).endsWith("about 4 h 0 min left");
    }

    @Test
    void theLastJobTakesItsWholeTimeAndMayTakeLonger() {
        estimate.counted(11);
        start(10, ZERO);
        for (int job = 0; job < 10; job++) {
            estimate.ended(job, 0, ofSeconds(60));
        }
        start(1, ofSeconds(60));
        estimate.running(List.of(0L), ofSeconds(75));
        assertThat(estimate.text(ofSeconds(75))).endsWith("about 45 s left");
        assertThat(estimate.text(ofSeconds(200))).endsWith("unknown time left");
    }

    @Test
    void aPipeHasNoTotalUntilItEnds() {
        start(2, ZERO);
        estimate.ended(0, 0, ofSeconds(4));
        assertThat(estimate.text(ofSeconds(2))).isEqualTo("1 done, 1 running, 0 failed");
        estimate.allRead();
        assertThat(estimate.text(ofSeconds(2))).isEqualTo("1 of 2 done, 1 running, 0 failed, about 2 s left");
    }

    @Test
    void countingLeavesTheFileToBeRead(@TempDir Path folder) throws IOException {
        Path jobs = Files.writeString(folder.resolve("jobs"), "\na\n\nc\r\nb");
        BatchFile file =
                BatchFile.open(jobs.toString(), line -> line.isEmpty() ? List.of() : List.of(Bytes.utf8(line)));
        assertThat(file.count()).hasValue(3);
        assertThat(file.next()).extracting(BatchFile.JobEntry::number).isEqualTo(2L);
    }
}
