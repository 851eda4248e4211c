package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real libpmix that itests/programs/faulty_pmix.c makes crash, at a job with three ranks on its node. */
class LibpmixCrashTest {
    private static final String HELPER = "HelperMain";

    @TempDir
    Path folder;

    @TempDir
    Path temporary;

    @AfterEach
    void nothingIsLeft() {
        Cluster.awaitNothingLeft("head", "node1", "node2");
        assertThat(folder.toFile().list()).isEmpty();
        assertThat(temporary.toFile().list()).noneMatch(name -> name.startsWith("muster-"));
    }

    private static String faulty() {
        return Needs.peer("bin/faulty_pmix.so");
    }

    private Muster head() {
        return Cluster.head()
                .in(folder)
                .env("TMPDIR", temporary)
                .env("MUSTER_DVM_DIR", temporary.resolve("dvms"))
                .env("RUN", "muster run --dvm default " + Mpi.QUICK);
    }

    private static List<Long> helpers() {
        return Cluster.processes("node1").entrySet().stream()
                .filter(process -> process.getValue().contains(HELPER))
                .map(process -> process.getKey())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"head, segv, SIGSEGV", "head, abort, SIGABRT", "node1, segv, SIGSEGV"})
    void aPlainRunNamesTheLibraryAndLeavesNoReport(String host, String fault, String signal) {
        Run.Result result = head().env("PMIX_FAULT", fault)
                .shell("ulimit -Sc hard; muster run --mca pmi_pmix_library " + faulty() + " -H " + host + ":3 "
                        + Mpi.OMPI4.check());
        assertThat(result.failure(125))
                .containsOnlyOnce("libpmix (" + faulty() + ") crashed with " + signal)
                .contains(host, "--mca pmi_pmix_library", "The library is /")
                .doesNotContain("Open MPI 4.0");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aFaultThatStopsARemoteDaemonsLoopIsReportedToo() {
        Run.Result result = head().shell("ulimit -Sc hard; muster run " + Mpi.QUICK + " --mca pmi_pmix_library "
                + faulty() + " --mca pmix_base_async_modex 1 --mca pmix_base_collect_data 0 -H node1,node2 "
                + Mpi.OMPI4.check());
        assertThat(result.failure(125)).contains("libpmix (" + faulty() + ") crashed", "--mca pmi_pmix_library");
    }

    @Test
    void aDvmLosesOnlyTheJobsOfThatLibpmix() {
        String check = " " + Mpi.OMPI4.check();
        head().shell("ulimit -Sc hard; muster dvm start -H node1:6 --mca pmi_pmix_library " + faulty())
                .success();
        String waits = " -n 1 sh -c '%s; until [ -e " + temporary.resolve("go") + " ]; do sleep 0.05; done'";
        String other = " --mca pmi_pmix_helper_jobs 1 --mca pmi_pmix_library " + Needs.peer("pmix6/lib/libpmix.so.2");
        try (Run plain = head().startShell("exec $RUN" + waits.formatted("echo up"))) {
            plain.awaitLines(1);
            assertThat(helpers()).isEmpty();
            try (Run same = head().startShell("exec $RUN" + waits.formatted(check));
                    Run apart = head().startShell("exec $RUN" + other + waits.formatted(Mpi.OMPI5.check()))) {
                same.awaitLines(1);
                apart.awaitLines(1);
                assertThat(helpers()).hasSize(2);

                String crashed = "libpmix (" + faulty() + ") crashed";
                assertThat(head().shell("$RUN -n 3" + check).failure(125))
                        .contains(crashed, "node1", "The library is /");
                assertThat(same.finish().failure(125)).contains(crashed);
                assertThat(head().shell("$RUN -n 2" + check).success()).isEqualTo("ok size=2 nodes=1\n");

                head().shell("touch $TMPDIR/go").success();
                assertThat(apart.finish().success()).isEqualTo("ok size=1 nodes=1\n");
            }
            assertThat(plain.finish().success()).isEqualTo("up\n");
            Run.await(
                    () -> "the end of the helper that has had its jobs",
                    () -> helpers().size() == 1);
        } finally {
            head().run("dvm", "stop").success();
        }
    }
}
