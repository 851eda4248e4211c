package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Help texts, MPI Sessions, and the groups, process sets and queries of PMIx. */
class PmixServicesTest {
    private static final String TWO_HOSTS = "-H head:2,node1:2";

    private static Run.Result run(String server, String arguments) {
        String library = "--mca pmi_pmix_library "
                + (server.isEmpty() ? "libpmix.so.2" : Needs.peer(server + "/lib/libpmix.so.2"));
        return Cluster.head().shell("muster run " + library + " " + arguments);
    }

    @ParameterizedTest
    @CsvSource({"'', -n 2", "pmix6, '-H head:1,node1:1'"})
    void aHelpTextIsPrintedOnceWithItsRanks(String server, String hosts) {
        // No rank ends before it has sent the text.
        Run.Result result = run(
                server,
                hosts + " --mca errmgr continue --mca opal_abort_delay 1 --mca btl nosuch " + Mpi.OMPI5.check());
        assertThat(result.status()).isNotZero();
        assertThat(result.err()).containsOnlyOnce("Component: nosuch");
        // A rank that is much later than the other gets a line of its own.
        Pattern senders =
                Pattern.compile("ranks? (\\S+) on \\S+ reported(:\n.*\nmuster:| again:) A requested component");
        assertThat(senders.matcher(result.err())
                        .results()
                        .map(found -> found.group(1))
                        .sorted()
                        .toList())
                .as(result.toString())
                .isIn(List.of("0-1"), List.of("0", "1"));
    }

    @ParameterizedTest
    @CsvSource({"ompi5, '', true", "ompi5, ompi5, false", "ompi5, pmix6, true", "mpich5, '', true", "mpich4, '', false"
    })
    void sessionsMakeCommunicatorsFromGroups(String mpi, String server, boolean twoHosts) {
        String hosts = twoHosts ? TWO_HOSTS : "-H head:4";
        assertThat(run(server, Mpi.QUICK + " " + hosts + " " + Needs.peer("bin/sessions." + mpi))
                        .success())
                .isEqualTo("world=4 half=2 remote=2 again=4\n");
    }

    @ParameterizedTest
    @CsvSource({"'', false", "pmix6, true"})
    void aGroupThatRunsOutOfTimeOrLosesARankFailsForAllMembers(String server, boolean isolated) {
        Run.Result result = run(
                server,
                "--mca pmi_pmix_isolate " + isolated + " --mca errmgr continue -H head:1,node1:2 "
                        + Needs.peer("bin/group_faults.pmix"));
        assertThat(result.status()).as(result.toString()).isEqualTo(137);
        assertThat(result.out().lines())
                .containsExactlyInAnyOrder(
                        "rank 0 late=-24", "rank 1 late=-24", "rank 2 late=-24", "rank 0 lost=-25", "rank 1 lost=-25");
    }

    @Test
    void aGroupSpansAJobAndTheOneThatItSpawned() {
        assertThat(run("ompi5", Mpi.QUICK + " " + TWO_HOSTS + " -n 1 " + Needs.peer("bin/sessions.ompi5") + " spawn")
                        .success())
                .isEqualTo("both=3\n");
    }

    @ParameterizedTest
    @CsvSource({"'', pmix6, false", "ompi5, '', true", "pmix6, pmix6, false"})
    void aClientOfAnyLibpmixHasGroupsSetsQueriesAndTheLog(String server, String client, boolean isolated) {
        String program = (client.isEmpty() ? "" : "env LD_LIBRARY_PATH=" + Needs.peer(client + "/lib") + " ")
                + Needs.peer("bin/services.pmix") + " infos";
        Run.Result result = run(
                server,
                "--mca pmi_pmix_isolate " + isolated + " " + TWO_HOSTS + " --pset ocean -n 3 " + program
                        + " : --pset ice -n 1 " + program);
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.out().lines())
                .containsExactlyInAnyOrder(
                        "shared=1 distinct=1",
                        "last=ice",
                        "brought=103",
                        "pmix.qry.psetnum=2",
                        "pmix.qry.psets=ocean,ice",
                        "pmix.qry.pmems=1 ranks",
                        "pmix.qry.pgrp=first,second",
                        "pmix.qry.pgrpmems=4 ranks",
                        "pmix.qry.qlst=none",
                        "nodes=head,node1",
                        "allocate=-47",
                        "logged to stdout");
        assertThat(result.err()).containsOnlyOnce("reported:\nmuster: logged to stderr");
    }
}
