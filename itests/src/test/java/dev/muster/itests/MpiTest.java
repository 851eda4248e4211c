package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Unmodified MPI programs, with the same command line for every library. */
class MpiTest {
    @TempDir
    Path folder;

    @AfterEach
    void nothingIsLeft() {
        Cluster.awaitNothingLeft("head", "node1", "node2");
        assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("muster-") || name.startsWith("ompi."));
    }

    private Run.Result run(String arguments) {
        return Cluster.head()
                .in(folder)
                .env("TMPDIR", folder)
                .env("MEETING", folder)
                .shell("muster run " + Mpi.QUICK + " " + arguments);
    }

    @ParameterizedTest
    @EnumSource
    void oneMachineWithNoOptions(Mpi mpi) {
        Run.Result result = Cluster.head().env("TMPDIR", folder).run("run", "-n", "4", mpi.check());
        assertThat(result.success()).isEqualTo("ok size=4 nodes=1\n");
    }

    @ParameterizedTest
    @CsvSource({
        "OMPI4,slot,32",
        "OMPI4,node,2",
        "OMPI5,slot,2",
        "OMPI5,node,32",
        "MPICH4,slot,2",
        "MPICH4,node,32",
        "MPICH5,slot,32",
        "MPICH5,node,2"
    })
    void fourHostsBySlotAndByNodeInFlatAndDeepTrees(Mpi mpi, String mapping, int radix) {
        assertThat(run("-H 'node[1-4]:2' --map-by " + mapping + " --mca routed_tree_radix " + radix + " " + mpi.check())
                        .success())
                .isEqualTo("ok size=8 nodes=4\n");
    }

    @ParameterizedTest
    @CsvSource({"INTEL,slot", "INTEL,node", "MVAPICH,slot", "MVAPICH,node"})
    void descendantsOfMpichBySlotAndByNode(Mpi mpi, String mapping) {
        assertThat(run("-H node1:2,node2:2 --map-by " + mapping + " " + mpi.check())
                        .success())
                .isEqualTo("ok size=4 nodes=2\n");
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH4", "MPICH5"})
    void twoProgramsAreOneJobWithTheHeadAmongItsHosts(Mpi mpi) {
        assertThat(run("-H head:1,node1:3 -n 2 " + mpi.check() + " : -n 2 " + mpi.check())
                        .success())
                .isEqualTo("ok size=4 nodes=2\n");
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH4", "MPICH5"})
    void abortGivesItsCodeAndNamesTheRank(Mpi mpi) {
        for (String hosts : List.of("-n 4", "-H node1:2,node2:2")) {
            Run.Result result = run(hosts + " " + mpi.check() + " abort 1 42");
            assertThat(result.status()).as(result.toString()).isEqualTo(42);
            assertThat(result.err()).containsPattern("muster: rank 1 on (head|node1) called MPI_Abort with code 42");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH4", "MPICH5"})
    void aRankThatVanishesFailsTheJobByName(Mpi mpi) {
        for (String hosts : List.of("-n 4", "-H node1:2,node2:2")) {
            Run.Result result = run(hosts + " " + mpi.check() + " vanish 1");
            assertThat(result.status()).as(result.toString()).isEqualTo(125);
            assertThat(result.err())
                    .containsPattern("muster: rank 1 on (head|node1) exited without calling MPI_Finalize");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5"})
    void directModexFetchesFromTheOtherHost(Mpi mpi) {
        assertThat(run("--mca pmix_base_async_modex 1 --mca pmix_base_collect_data 0 -H node1:2,node2:2 " + mpi.check())
                        .success())
                .isEqualTo("ok size=4 nodes=2\n");
    }

    @ParameterizedTest
    @CsvSource({"OMPI4, ompi5", "OMPI5, ompi5", "OMPI4, pmix6", "OMPI5, pmix6"})
    void aParameterNamesAnotherLibpmix(Mpi mpi, String peer) {
        String library = Needs.peer(peer + "/lib/libpmix.so.2");
        Run.Result result = run("--mca pmi_pmix_library " + library + " -H node1:2,node2:2 " + mpi.check());
        assertThat(result.success()).isEqualTo("ok size=4 nodes=2\n");
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH4", "MPICH5"})
    void withoutLibpmixOnlyOpenMpiFailsAndIsToldThePackage(Mpi mpi) {
        Run.Result result = run("--mca pmi_pmix_library /nowhere/libpmix.so.2 -H node1:2,node2:2 " + mpi.check());
        if (mpi == Mpi.MPICH4 || mpi == Mpi.MPICH5) {
            assertThat(result.success()).isEqualTo("ok size=4 nodes=2\n");
        } else {
            assertThat(result.failure(125)).containsOnlyOnce("libpmix2");
            assertThat(result.out()).isEmpty();
        }
    }

    /** The variable is set inside the rank, since Muster gives no file to a rank that it knows to have one of hwloc's. */
    @ParameterizedTest
    @CsvSource({"'', xml", "--mca pmi_pmi1_lstopo /nowhere/lstopo, linux", "-x HWLOC_HIDE_ERRORS=1, linux"})
    void mpich5LoadsTheNodesTopologyIfThereIsOneForIt(String options, String source) {
        Run.Result result =
                run(options + " --mca iof_base_line_wait_ms 600000 -H node1:2,node2:2 env HWLOC_COMPONENTS_VERBOSE=1 "
                        + Mpi.MPICH5.check());
        assertThat(result.out()).as(result.toString()).isEqualTo("ok size=4 nodes=2\n");
        assertThat(result.err().lines())
                .filteredOn(line -> line.contains("enabled discovery components"))
                .hasSize(4)
                .allMatch(line -> line.contains(source));
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5"})
    void openMpiTakesTheTopologyFromLibpmix(Mpi mpi) {
        Run.Result result = run("-H node1:2,node2:2 env HWLOC_COMPONENTS_VERBOSE=1 " + mpi.check());
        assertThat(result.out()).as(result.toString()).isEqualTo("ok size=4 nodes=2\n");
        assertThat(result.err().lines())
                .anyMatch(line -> line.contains("Registered discovery component"))
                .noneMatch(line -> line.contains("enabled discovery components") && line.contains("linux"));
    }

    @Test
    void mpi4py() throws IOException {
        Needs.file("/usr/lib/python3/dist-packages/mpi4py");
        Files.writeString(folder.resolve("sum.py"), """
                from mpi4py import MPI
                world = MPI.COMM_WORLD
                squares = world.allreduce(world.rank ** 2)
                hosts = world.gather(MPI.Get_processor_name())
                if world.rank == 0:
                    print(squares, *hosts)
                """);
        assertThat(run("-H node1:2,node2:2 /usr/bin/python3 sum.py").success())
                .isEqualTo("14 node1 node1 node2 node2\n");
    }

    @Test
    void hpcc() throws IOException {
        Needs.file("/usr/bin/hpcc");
        // One value a line after two of headings: a problem of size 256 in blocks of 32, on a grid of 1 by 2.
        String input = "- - HPL.out 8 1 256 1 32 0 1 1 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 - 0 1 0 1\n";
        Files.writeString(folder.resolve("hpccinf.txt"), input.replace(' ', '\n'));
        assertThat(run("-H node1,node2 hpcc").status()).isZero();
        assertThat(Files.readAllLines(folder.resolve("hpccoutf.txt")))
                .contains("Success=1", "CommWorldProcs=2", "HPL_N=256", "MPIRandomAccess_Errors=0")
                .noneMatch(line -> line.contains("FAILED"));
    }

    @Test
    void slurmsPmi2Client() {
        assertThat(run("-H node1:2,node2:2 " + Needs.peer("bin/check.pmi2")).success())
                .isEqualTo("ok size=4 mapping=(vector,(0,2,2))\n");
    }
}
