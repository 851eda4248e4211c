package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Survivors are told of lost ranks, and ranks send each other events. */
class MpiFaultsTest {
    private static final String ULFM = "--with-ft ulfm " + Mpi.QUICK + " ";

    @TempDir
    Path folder;

    private Run.Result run(String arguments) {
        return Cluster.head().in(folder).shell("muster run --timeout 60 " + arguments);
    }

    private static String survive() {
        return Needs.peer("bin/services.ompi5") + " survive";
    }

    @ParameterizedTest
    @ValueSource(strings = {"-H head:3", "--mca dialect ompi --bind-to none -np 3 -H head:1,node1:2"})
    void ulfmSurvivorsShrinkAndEndWell(String placement) {
        Run.Result result = run(ULFM + placement + " " + survive());
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).isEqualTo("survivors=2\n");
        assertThat(result.err()).contains("the job goes on without rank 2").doesNotContain("a fence fails");
    }

    @Test
    void ulfmSurvivesALostNode() {
        Run.Result result =
                run(ULFM + "-H head:2,node1:1 sh -c '" + survive() + " || { kill -9 $PPID; exec sleep 60; }'");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).isEqualTo("survivors=2\n");
        assertThat(result.err()).contains("node1: the daemon was lost; the job goes on without rank 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kill -9 $$ | exit 4     | 4
            kill -9 $$ | kill -9 $$ | 137
            exit 3     | exit 0     | 3
            """)
    void ulfmHidesNeitherAnErrorNorTheLossOfAllRanks(String first, String second, int status) {
        Run.Result result = run("--with-ft ulfm -H head:2 sh -c '[ $MUSTER_RANK = 0 ] && " + first
                + "; until grep -q \"goes on without\" err; do sleep 0.01; done; " + second + "' 2>err");
        assertThat(result.status()).isEqualTo(status);
    }

    @ParameterizedTest
    @ValueSource(strings = {"head:2", "head:1,node1:1"})
    void mpichIsSignalledThroughAWrapperAndReadsWhoIsDead(String hosts) {
        Run.Result result =
                run("-disable-auto-cleanup -H " + hosts + " sh -c '" + Needs.peer("bin/faults.mpich5") + "; exit $?'");
        assertThat(result.status()).as(result.toString()).isEqualTo(137);
        assertThat(result.out()).isEqualTo("failed=1 first=1\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eventsKeepToTheirRangesAcrossHostsAndJobs(boolean libpmix6) {
        String library = libpmix6 ? "--mca pmi_pmix_library " + Needs.peer("pmix6/lib/libpmix.so.2") : "";
        Run.Result result = run(library + " --with-ft ulfm -H head:2,node1:3 -n 4 " + Needs.peer("bin/events.pmix"));
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "0: answer2 worker 0 killed",
                        "1: node2 job2 all2 answer2 worker 0 killed",
                        "2: job2 all2 answer2 worker 0 killed",
                        "3: last2 job2 all2 answer2 worker 0 killed",
                        "worker: all2");
    }

    @Test
    void eventsPassThroughTheHelpersOfADvm() {
        Run.Result result = Cluster.head().in(folder).shell("""
                muster dvm start --name events -H head:1,node1:2 >&2 || exit
                trap 'muster dvm stop --name events >&2' EXIT
                muster run --dvm events --timeout 60 --with-ft ulfm -n 2 \
                """ + Needs.peer("bin/events.pmix"));
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "0: answer2 worker 0 killed", "1: last2 job2 all2 answer2 worker 0 killed", "worker: all2");
    }

    @Test
    void eventsComeOnceOnOneHost() {
        Run.Result result = run("--with-ft ulfm -H head:3 -n 2 " + Needs.peer("bin/events.pmix"));
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.lines()).contains("1: node2 last2 job2 all2 answer2 worker 0 killed");
    }

    @Test
    void aLostNodeIsAnEventOfItsOwn() {
        Run.Result result = run("--with-ft ulfm -H head,node1 " + Needs.peer("bin/events.pmix") + " node");
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out()).isEqualTo("0: rank 1 lost node1\n");
    }
}
