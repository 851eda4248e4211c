package dev.muster.runtime.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.iof.JobEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExitReportTest {
    @Test
    void eachRanksLastExitCountsAndASpawnedJobIsNamed() {
        List<String> said = new ArrayList<>();
        ExitReport report = new ExitReport(2, said::add);
        for (int[] exit : new int[][] {{0, 9}, {1, 3}, {2, 0}, {0, 0}}) {
            report.event(new JobEvent("rankExit", Instant.EPOCH, Map.of("rank", exit[0], "status", exit[1])));
        }
        report.close(() -> {});
        assertThat(said)
                .containsExactly(
                        "spawned job 2: ranks 0,2 exited with status 0", "spawned job 2: rank 1 exited with status 3");
    }
}
