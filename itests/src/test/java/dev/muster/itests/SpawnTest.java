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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MPI jobs that start jobs, across hosts. */
class SpawnTest {
    /** With UCX, MPICH 5 hangs when it connects two test hosts, under its own launcher too. */
    static final String OPTIONS = Mpi.QUICK + " -x MPIR_CVAR_CH4_NETMOD=ofi ";

    @TempDir
    Path folder;

    @AfterEach
    void nothingIsLeft() {
        Cluster.awaitNothingLeft("head", "node1", "node2");
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("muster-") || name.startsWith("ompi."));
    }

    private Run.Result run(String arguments) {
        return Cluster.head().in(folder).env("TMPDIR", folder).shell("muster run " + OPTIONS + arguments);
    }

    /** One host has only parents, one has both, and one only children. The second spawn needs the first one's slots. */
    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH5", "MVAPICH"})
    void childrenTalkWithTheirParents(Mpi mpi) {
        assertThat(run("-H head:1,node1:2,node2:1 -n 2 " + mpi.spawn() + " spawn 2")
                        .successLines())
                .containsExactly("spawned remote=2 hosts=3", "multiple remote=2 hosts=3");
    }

    /** Its first children are still running at the second spawn, which therefore needs slots of its own. */
    @Test
    void intelMpiSpawnsToo() {
        assertThat(run("-H head:1,node1:4 -n 1 " + Mpi.INTEL.spawn() + " spawn 2")
                        .successLines())
                .containsExactly("spawned remote=2 hosts=2", "multiple remote=2 hosts=2");
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "MPICH5"})
    void aSpawnThatCannotBePlacedOrStartedIsAnErrorForItsCaller(Mpi mpi) {
        Run.Result result = run("-H head:1,node1:1 -n 1 " + mpi.spawn() + " refused 2");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).isEqualTo("refused twice, then spawned remote=1 hosts=2\n");
        assertThat(result.err()).contains("a spawn failed: too few slots", "'/no/such/program' was not found");
    }

    /** Returns the child's host for each rank of each spawn, with the folder of a prefix and a mark for preloading. */
    private static List<String> placesIn(Run.Result result) {
        assertThat(result.status()).as(result.toString()).isZero();
        return result.out()
                .replaceAll(",\\d+,(?!/prefix)[^ ,\\n]*|,\\d+(?=,)", "")
                .lines()
                .toList();
    }

    /** The two versions put npernode into different PMIx keys. */
    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5"})
    void infoKeysAddHostsMapAndPreload(Mpi mpi) throws IOException {
        Files.writeString(folder.resolve("data"), "node2 slots=2");
        Run.Result result = run("-H head:1 -n 1 " + mpi.spawn() + " keys '1 bind_to=nothing'"
                + " '2 add-host=node1:2 add-hostfile=data npernode=1 ompi_stdin_target=none ompi_prefix=/prefix"
                + " ompi_preload_binary=true ompi_preload_files=data display_map=true' '1 hostfile=data'");
        assertThat(placesIn(result))
                .containsExactly("failed", "node2,/prefix/bin,preloaded node1,/prefix/bin,preloaded", "node2");
        assertThat(result.err()).contains("--bind-to cannot be 'nothing'", "node1: rank 1");
    }

    @Test
    void mpichSpawnsAsManyAsSoftAllowsOnANewHost() {
        assertThat(placesIn(run("-H head:1 -n 1 " + Mpi.MPICH5.spawn() + " keys '9 soft=2:8:2 host=node1:3'")))
                .containsExactly("node1 node1");
    }

    @Test
    void noHostIsAddedToAnAllocation() throws IOException {
        Files.writeString(folder.resolve("nodes"), "head\nhead\n");
        Run.Result result = Cluster.head()
                .in(folder)
                .env("PBS_JOBID", "1")
                .env("PBS_NODEFILE", "nodes")
                .shell("muster run " + OPTIONS + "-n 1 " + Mpi.OMPI4.spawn()
                        + " keys '1 add-host=node1' '2 add-host=head:9' '1 add-host=head'");
        assertThat(placesIn(result)).containsExactly("failed", "failed", "head");
        assertThat(result.err()).contains("names node1, outside", "too few slots");
    }

    @Test
    void libpmi2SpawnsAndEachJobReadsTheOthersKeys() {
        Run.Result result = run("-H head:2,node1:1 -n 1 " + Needs.peer("bin/spawn.pmi2") + " node1");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out().lines())
                .containsExactly(
                        "program 0 on head got 'a;b=c' and 'hello'",
                        "program 1 on node1 got 'two words' and 'hello'",
                        "too many ranks failed, no such job failed");
    }

    @Test
    void aChildThatFailsEndsItsParentAndHasItsOwnFile() {
        assertThat(run("-H head:2 -n 1 --tag-output --output-filename out " + Mpi.OMPI4.spawn() + " crash 7")
                        .failure(7))
                .contains("spawned job 2: rank 0 on head exited with status 7");
        assertThat(folder.resolve("out.1.0")).exists();
        assertThat(folder.resolve("out.2.0")).hasContent("[2:0] leaving");
    }

    @Test
    void mpi4pySpawnsAPoolOfWorkers() {
        Needs.file("/usr/lib/python3/dist-packages/mpi4py");
        assertThat(run("-H head:2,node1:1,node2:1 -n 1 /usr/bin/python3 " + Muster.ROOT + "/itests/programs/pool.py")
                        .successLines())
                .containsExactly("[0, 1, 4, 9, 16, 25, 36, 49]", "head node1 node2");
    }

    /** The jobs share one host and have one each to themselves. */
    @Test
    void jobsOfADvmMeetByNameAndSpawn() {
        Muster muster = Cluster.head().in(folder).env("MUSTER_DVM_DIR", folder.resolve("dvms"));
        String name = "work";
        String run = "muster run --dvm " + name + " " + OPTIONS;
        muster.run("dvm", "start", "--name", name, "-H", "head:1,node1:2,node2:1")
                .success();
        try {
            for (Mpi mpi : List.of(Mpi.OMPI4, Mpi.OMPI5, Mpi.MPICH5)) {
                try (Run server =
                        muster.startShell(run + "-H head:1,node1:1 -n 2 " + mpi.spawn() + " serve 'north sea'")) {
                    assertThat(muster.shell(run + "-H node2:1,node1:1 -n 2 " + mpi.spawn() + " call 'north sea'")
                                    .success())
                            .isEqualTo("connected remote=2 hosts=3\n");
                    assertThat(server.finish().success()).isEqualTo("accepted remote=2 hosts=3\n");
                }
            }
            assertThat(muster.shell(run + "-n 2 " + Mpi.OMPI4.spawn() + " spawn 2")
                            .successLines())
                    .containsExactly("spawned remote=2 hosts=3", "multiple remote=2 hosts=3");
            Run.Result outside = muster.shell(run + "-n 1 " + Mpi.OMPI4.spawn() + " keys '1 host=head add-host=node3'");
            assertThat(placesIn(outside)).containsExactly("failed");
            assertThat(outside.err()).contains("names node3, outside the DVM");
        } finally {
            muster.run("dvm", "stop", "--name", name).success();
        }
    }
}
