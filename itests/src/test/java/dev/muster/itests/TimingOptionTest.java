package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code muster run --timing}. Only lower bounds on times are asserted, which no load can break. */
class TimingOptionTest {
    private static final Pattern ROW = Pattern.compile("(?m)^muster: +(\\d+\\.\\d)  (.*)$");

    @TempDir
    Path folder;

    private static Map<String, Double> phases(Run.Result result) {
        assertThat(result.err()).startsWith("muster: where the time went, in ms\n");
        Map<String, Double> phases = new LinkedHashMap<>();
        ROW.matcher(result.err()).results().forEach(row -> phases.put(row.group(2), Double.valueOf(row.group(1))));
        double total = phases.remove("total");
        assertThat(phases.values().stream().mapToDouble(ms -> ms).sum()).isCloseTo(total, within(0.7));
        return phases;
    }

    @ParameterizedTest
    @EnumSource
    void accountsForTheWholeLaunchOnStandardError(Site site) {
        Run.Result result = site.muster(folder).shell("$RUN --timing -n 2 sh -c 'sleep 0.3; echo out'");

        Map<String, Double> phases = phases(result);
        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("out\nout\n");
        assertThat(phases.keySet()).startsWith("launcher script", "starting Java", "options, Felix and components");
        assertThat(phases.get("starting Java")).isPositive();
        assertThat(phases.containsKey("starting daemons")).isEqualTo(site == Site.REMOTE);
        assertThat(phases.get("starting ranks") + phases.get("running")).isGreaterThan(300);
        assertThat(phases.keySet()).noneMatch(phase -> phase.contains("MPI_Init"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "MPICH5"})
    void theWaitForTheSlowestRankToReachMpiInitIsAPhase(Mpi mpi) {
        Run.Result result = Site.REMOTE
                .muster(folder)
                .shell("$RUN --timing -n 2 " + Mpi.QUICK + " sh -c 'sleep 0.$((3 * MUSTER_RANK)); exec " + mpi.check()
                        + "'");

        Map<String, Double> phases = phases(result);
        assertThat(result.out()).isEqualTo("ok size=2 nodes=2\n");
        assertThat(phases.get("starting ranks") + phases.get("until all ranks reach MPI_Init or join"))
                .isGreaterThan(300);
    }

    @Test
    void aFailureKeepsItsStatusAndTheLastWord() {
        Run.Result result = Muster.local().run("run", "--timing", "-n", "1", "sh", "-c", "exit 3");

        assertThat(result.status()).isEqualTo(3);
        assertThat(phases(result)).containsKey("running");
        assertThat(result.err().lines().toList().getLast()).contains("exited with status 3");
    }

    @Test
    void aRestartIsAPhase() {
        Run.Result result =
                Muster.local().shell("muster run --timing --max-restarts 1 -n 1 sh -c 'test $MUSTER_EPOCH = 1'");

        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("recovering from failures");
    }

    @Test
    void theTimeBeforeARankIsRestartedAloneIsNotCountedAsPlacing() {
        Run.Result result = Muster.local()
                .shell(
                        "muster run --timing --mca errmgr restart --max-restarts 1 -n 1 sh -c 'test $MUSTER_EPOCH = 1 || { sleep 1; false; }'");

        Map<String, Double> phases = new HashMap<>();
        ROW.matcher(result.err()).results().forEach(row -> phases.put(row.group(2), Double.valueOf(row.group(1))));
        assertThat(result.status()).isZero();
        assertThat(phases.get("starting ranks") + phases.get("running")).isGreaterThan(1000);
        assertThat(phases).containsKey("recovering from failures");
    }
}
