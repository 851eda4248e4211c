package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sweeps that start their own daemons, and are resumed. */
class SweepTest {
    private static final int JOBS = 200;
    private static final long SEED = Long.getLong("seed", 1);

    /** A job above the number in "limit" waits, so that a run cannot finish before its signal, however late that comes. */
    private static final String SWEEP = """
            exec muster run -H head:2,node1:2 --each lines --results results --resume -n 1 \
            sh -c 'echo "$1" >>starts; [ "${1#* }" -le $(cat limit) ] || exec sleep 600; echo "$1" >out.$2' sh {} {line}
            """;

    @TempDir
    Path folder;

    private Muster muster() {
        return Cluster.head().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
    }

    private List<String> lines(String file) {
        return Run.read(folder.resolve(file)).lines().toList();
    }

    /** Returns what the jobs that are recorded as succeeded have written. */
    private List<String> succeeded() {
        List<String> written = new ArrayList<>();
        for (String line : lines("results")) {
            JsonObject record = JsonParser.parseString(line).getAsJsonObject();
            if (record.get("status").getAsInt() == 0) {
                written.addAll(lines("out." + record.get("job").getAsLong()));
            }
        }
        return written;
    }

    private void assertNothingIsLeft() {
        Cluster.awaitNothingLeft("head", "node1");
        assertThat(folder.resolve("dvms")).isDirectoryNotContaining("glob:**/batch-*");
    }

    @Test
    void aSweepThatIsInterruptedAtRandomRunsEachJobUntilItHasSucceeded() throws IOException {
        Random random = new Random(SEED);
        List<String> jobs = new ArrayList<>(
                IntStream.rangeClosed(1, JOBS).mapToObj(job -> "job " + job).toList());
        Files.createFile(folder.resolve("starts"));
        Map<String, Integer> startsAtSuccess = new HashMap<>();
        int limit = 0;
        for (int round = 0; limit < JOBS - 25; round++) {
            int moment = lines("starts").size() + 1 + random.nextInt(20);
            limit += 24;
            Files.write(folder.resolve("lines"), jobs);
            Files.writeString(folder.resolve("limit"), Integer.toString(limit));
            boolean kill = round % 2 == 1;
            try (Run sweep = muster().startShell(SWEEP)) {
                Run.await(sweep::toString, () -> lines("starts").size() >= moment);
                if (round == 0) {
                    assertThat(muster().shell(SWEEP).failure(125)).contains("a batch that is still running");
                }
                sweep.signal(kill ? "KILL" : "INT");
                assertThat(sweep.finish().status()).as("seed %d", SEED).isEqualTo(kill ? 137 : 130);
            }
            assertNothingIsLeft();
            List<String> starts = lines("starts");
            succeeded().forEach(job -> startsAtSuccess.putIfAbsent(job, Collections.frequency(starts, job)));
            if (kill) {
                Files.writeString(
                        folder.resolve("results"), "{\"line\":7,\"status\":0,\"ho", StandardOpenOption.APPEND);
            }
            jobs.add(random.nextInt(limit), "added" + round + " 0");
        }
        Files.write(folder.resolve("lines"), jobs);
        Files.writeString(folder.resolve("limit"), Integer.toString(JOBS));
        Run.Result last = muster().shell(SWEEP);
        assertThat(last.status()).as(last.err()).isZero();
        assertThat(last.err()).matches("muster: skipped \\d+ jobs that had succeeded already\n");
        assertNothingIsLeft();

        assertThat(succeeded()).as("seed %d", SEED).containsExactlyInAnyOrderElementsOf(jobs);
        List<String> starts = lines("starts");
        assertThat(startsAtSuccess)
                .isNotEmpty()
                .allSatisfy((job, count) -> assertThat(Collections.frequency(starts, job))
                        .as("starts of %s with seed %d", job, SEED)
                        .isEqualTo(count));
    }

    @Test
    void aResumeWaitsForTheJobsOfAKilledRunAndRepeatsAJobThatExitedOnASignal() throws IOException {
        Files.writeString(folder.resolve("lines"), "only\n");
        Files.createFile(folder.resolve("log"));
        Files.writeString(folder.resolve("job"), """
                trap '' TERM HUP PIPE
                trap 'exit 0' USR1
                echo start >>log
                until [ -e end.$(grep -c start log) ]; do sleep 0.02; done
                echo end >>log
                """);
        String command = "exec muster run --each lines --results results --resume --snapshot-dir 'saved/{line}'"
                + " --grace 300 -x TOKEN=hunter2 -n 1 sh job {}";
        try (Run killed = muster().startShell(command)) {
            Run.await(killed::toString, () -> lines("log").size() == 1);
            killed.signal("KILL");
            try (Run resumed = muster().startShell(command)) {
                try {
                    Run.await(resumed::toString, () -> resumed.err().contains("waiting for the jobs of the last run"));
                } finally {
                    Files.createFile(folder.resolve("end.1"));
                }
                Run.await(resumed::toString, () -> lines("log").size() == 3);
                resumed.signal("USR1");
                assertThat(resumed.finish().failure(124)).contains("does not count as finished");
            }
        }
        Files.createFile(folder.resolve("end.3"));
        muster().shell(command).success();
        assertThat(lines("log")).containsExactly("start", "end", "start", "start", "end");
        assertThat(lines("results")).hasSize(2).noneMatch(record -> record.contains("hunter2"));
        assertThat(muster().shell(command.replace("hunter2", "other")).failure(125))
                .contains("another sweep", "-x", "TOKEN=");
    }
}
