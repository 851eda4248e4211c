package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example solver on four hosts and a spare. It moves only as far as the file "pace" allows. */
class RecoveryTest {
    private static final String[] HOSTS = {"node1", "node2", "node3", "node4", "node5"};
    private static final int ITERATIONS = 40;
    private static final String STARTING = "starting after iteration ";

    /** All hosts share one kernel, so a lock shows whether a rank is started while it still lives elsewhere. */
    private static final String RANK =
            "echo $MUSTER_JOB > job.$MUSTER_RANK; exec 9>lock.$MUSTER_RANK; flock -n 9 || touch twice.$MUSTER_RANK; exec ./jacobi "
                    + ITERATIONS + " 4 pace";

    private Path folder = Path.of("");
    private Muster head = Muster.local();
    private int starts;
    private int saved;

    @BeforeEach
    void useFolder(@TempDir Path empty) {
        folder = empty;
        head = Cluster.head().in(folder);
    }

    @Test
    void openMpiWithSnapshotsInASharedFolder() throws IOException {
        survivesEachFault("mpicc.openmpi", "snapshots", Mpi.QUICK + " --mca sstore central");
    }

    @Test
    void mpichWithSnapshotsOnPrivateStorage() throws IOException {
        survivesEachFault("mpicc.mpich", "/mnt/snapshots", "--mca sstore stage --mca sstore_stage_local_dir /mnt");
    }

    private void survivesEachFault(String compiler, String snapshots, String options) throws IOException {
        head.shell(Needs.file("/usr/bin/" + compiler) + " -O2 -o jacobi " + Muster.HOME
                        + "/share/muster/examples/mpi/jacobi.c")
                .success();
        String launch = "exec muster run -n 4 -H node[1-5]:1 --mca routed_tree_radix 2 " + options;
        String undisturbed =
                head.shell(launch + " ./jacobi " + ITERATIONS).successLines().getLast();
        assertThat(undisturbed).startsWith("result of " + ITERATIONS);

        try (Run job = head.startShell(launch + " --max-restarts 9 --mca sensor_heartbeat_timeout 5 --snapshot-dir "
                + snapshots + " bash -c '" + RANK + "'")) {
            awaitStart(job);
            advanceAndSave();
            Run.signal("KILL", solversOn("node2").getFirst());
            awaitStart(job);

            advanceAndSave();
            Run.signal("KILL", Cluster.daemon("node1"));
            awaitStart(job);

            advanceAndSave();
            assertThat(solversOn("node3")).hasSize(1);
            Cluster.control("crash", "node3");
            try {
                awaitStart(job);
                assertThat(solversOn("node5")).hasSize(1);
                advanceAndSave();
                assertThat(job.err()).contains("node1", "node2", "node3").doesNotContain("internal error");
                job.signal("KILL");
            } finally {
                Cluster.control("boot", "node3");
            }
        }
        Cluster.awaitNothingLeft(HOSTS);

        starts = 0;
        try (Run job = head.start("restart", snapshots)) {
            awaitStart(job);
            advanceAndSave();
            assertThat(solversOn("node4")).hasSize(1);
            Cluster.control("cut", "node4");
            try {
                awaitStart(job);
                assertThat(solversOn("node4")).isEmpty();
            } finally {
                Cluster.control("heal", "node4");
            }
            Files.writeString(folder.resolve("pace"), Integer.toString(ITERATIONS));
            Run.Result result = job.finish();
            assertThat(result.status()).as(result.toString()).isZero();
            assertThat(result.lines()).endsWith(undisturbed);
            assertThat(result.err()).contains("node4");
        }
        assertThat(folder).isDirectoryNotContaining("glob:**/twice.*");
        Cluster.awaitNothingLeft(HOSTS);
    }

    /** Waits for the ranks' next start, which must have lost nothing that was saved. */
    private void awaitStart(Run job) {
        starts++;
        Run.await(() -> "start " + starts + " in " + job, () -> startsOf(job).size() >= starts || !job.isAlive());
        assertThat(startsOf(job)).as(job.toString()).hasSize(starts);
        assertThat(startsOf(job).getLast()).as(job.toString()).isGreaterThanOrEqualTo(saved);
    }

    private static List<Integer> startsOf(Run job) {
        return job.out()
                .lines()
                .filter(line -> line.matches(STARTING + "\\d+"))
                .map(line -> Integer.valueOf(line.substring(STARTING.length())))
                .toList();
    }

    private void advanceAndSave() throws IOException {
        int before = saved;
        Files.writeString(folder.resolve("pace"), Integer.toString(saved + 5));
        saved = Integer.parseInt(
                head.run("checkpoint", Run.read(folder.resolve("job.0")).strip())
                        .success()
                        .strip());
        assertThat(saved).isGreaterThan(before);
    }

    private static List<Long> solversOn(String host) {
        return Cluster.processes(host).entrySet().stream()
                .filter(process -> process.getValue().startsWith("./jacobi"))
                .map(Map.Entry::getKey)
                .toList();
    }
}
