package dev.muster.pmi.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.TaskMap;
import dev.muster.core.WireWriter;
import dev.muster.pmi.LaunchDetails;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.pmix.relay.Relay;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.Requests;
import dev.muster.posix.io.EpollLoop;
import dev.muster.testkit.PmiContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestPmiHost;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PmixTest extends PmiContract {
    private static final String BACKING = "OMPI_MCA_btl_sm_backing_directory";
    private static final String YIELD = "OMPI_MCA_mpi_yield_when_idle";
    private final EpollLoop loop = new EpollLoop();
    private String library = "/no/such/libpmix.so.2";

    @Override
    protected Pmi component() {
        return new Pmix();
    }

    @Override
    protected Node node(int index) {
        return new TestNode(index, loop).withFacility(loop).withParameter("pmi_pmix_library", library);
    }

    private static Environment prepared(TestPmiHost host, Environment environment) {
        host.session().prepare(host.node(), environment);
        return environment;
    }

    @Test
    void tellsARankWhoItIsAndWhereItsServerIs() {
        Environment environment = prepared(open(TestPmiHost.job(0, 1)).get(1), new Environment());
        assertThat(environment.entries())
                .map(Bytes::toString)
                .contains("PMIX_NAMESPACE=job-5f3a", "PMIX_RANK=1", "PMIX_HOSTNAME=node1", "OMPI_MCA_schizo=ompi");
        assertThat(environment.text("PMIX_SERVER_URI4").orElseThrow())
                .matches("muster-daemons\\.1;tcp4://127\\.0\\.0\\.1:\\d+");
    }

    @ParameterizedTest
    @CsvSource({
        "libpmix.so.2, 3.2.0, 41",
        "/x/libpmix.so.2.2.35, 3.2.0, 3",
        "/x/libpmix.so.2.3.0, 4.0.0, 4",
        "/x/libpmix.so.2.13.8, 5.0.0, 41"
    })
    void promisesARankNoNewerServerThanItMayGet(String file, String version, String newest) {
        library = file;
        Environment outer = new Environment().set("PMIX_SERVER_URI41", "outer");
        Environment environment = prepared(open(TestPmiHost.job(0)).getFirst(), outer);
        assertThat(environment.text("PMIX_VERSION")).contains(version);
        assertThat(environment.names().stream()
                        .filter(name -> name.startsWith("PMIX_SERVER_URI"))
                        .sorted())
                .endsWith("PMIX_SERVER_URI" + newest);
    }

    @Test
    void aQuestionThatWaitsForTheChoiceOfALibraryIsAnsweredAtTheEnd() {
        library = "libpmix.so.2";
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        List<Bytes> replies = new ArrayList<>();
        host.session().answer(new WireWriter().number(0).toBytes(), replies::add);
        host.session().close();
        assertThat(replies).containsExactly(Modex.NOT_FOUND.encode());
    }

    @Test
    void ranksYieldOnACrowdedNodeUnlessTheUserSaysOtherwise() {
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        assertThat(prepared(host, new Environment()).text(YIELD)).isEmpty();
        host.oversubscribe();
        assertThat(prepared(host, new Environment()).text(YIELD)).contains("1");
        assertThat(prepared(host, new Environment().set(YIELD, "0")).text(YIELD))
                .contains("0");
    }

    private Environment launched(Namespace job, Environment environment, String... command) {
        TestPmiHost host = open(job).getFirst();
        host.setDetails(LaunchDetails.builder()
                .program(0, Stream.of(command).map(Bytes::utf8).toList(), Bytes.utf8("/work"))
                .fabricKey(Bytes.utf8("0123456789abcdef"))
                .epoch(2)
                .build());
        return prepared(host, environment);
    }

    @Test
    void tellsARankOfItsProgramItsJobAndItsFabricKey() {
        Namespace job = new Namespace("job", List.of("a", "b"), TaskMap.of(0, 0, 0, 1, 1), List.of(2, 3), 7);
        assertThat(launched(job, new Environment().set("OMPI_COMMAND", "outer"), "./app", "a b", "c")
                        .entries())
                .map(Bytes::toString)
                .contains(
                        "OMPI_COMMAND=./app",
                        "OMPI_ARGV=a b c",
                        "OMPI_MCA_initial_wdir=/work",
                        "OMPI_MCA_num_restarts=2",
                        "OMPI_UNIVERSE_SIZE=7",
                        "OMPI_WORLD_LOCAL_SIZE=3",
                        "OMPI_APP_CTX_NUM_PROCS=2 3",
                        "OMPI_FIRST_RANKS=0 2",
                        "OMPI_MCA_orte_precondition_transports=3031323334353637-3839616263646566",
                        "FI_OPX_UUID=30313233343536373839616263646566");
    }

    @Test
    void keepsTheUsersKeysAndNamesNoUniverseThatHasNoLimit() {
        Namespace job = new Namespace("job", List.of("a"), TaskMap.of(0), List.of(1), -1);
        Environment own = new Environment().set("FI_OPX_UUID", "1").set("MUSTER_PRELOAD_DIR", "/sent");
        assertThat(launched(job, own, "app").entries())
                .map(Bytes::toString)
                .contains("FI_OPX_UUID=1", "OMPI_FILE_LOCATION=/sent")
                .noneMatch(entry -> entry.startsWith("OMPI_UNIVERSE_SIZE"));
    }

    @Test
    void leavesOutArgumentsThatCouldKeepTheProgramFromStarting() {
        Environment outer = new Environment().set("OMPI_ARGV", "outer");
        assertThat(launched(TestPmiHost.job(0), outer, "app", "x".repeat(OpenMpiVariables.MAX_VALUE_BYTES + 1))
                        .names())
                .contains("OMPI_COMMAND")
                .doesNotContain("OMPI_ARGV");
    }

    @ParameterizedTest
    @CsvSource({
        "mpirun, -n, false",
        "env, /usr/bin/mpirun.openmpi, false",
        "sh, cd a;mpiexec -n 2 app, false",
        "/opt/mpirun/app, mpirun.log, true",
        "mympirun, x, true"
    })
    void aLauncherGetsNothingThatWouldMakeItFail(String program, String argument, boolean given) {
        List<String> names = launched(TestPmiHost.job(0), new Environment(), program, argument)
                .names();
        assertThat(List.of(names.contains("OMPI_UNIVERSE_SIZE"), names.contains(BACKING)))
                .containsOnly(given);
    }

    @Test
    void keepsTheUsersFolderForSharedMemoryButNotAnOuterJobs() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 1));
        assertThat(prepared(hosts.get(0), new Environment().set(BACKING, "/mine"))
                        .text(BACKING))
                .contains("/mine");
        Environment outer = prepared(hosts.get(0), new Environment());
        assertThat(prepared(hosts.get(1), outer.copy()).text(BACKING))
                .isPresent()
                .isNotEqualTo(outer.text(BACKING));
    }

    @ParameterizedTest
    @CsvSource({"/no/such/libpmix.so.2, No such file", "libm.so.6, older than 3.2"})
    void withoutAUsableLibraryTheJobFailsAndTheRankGetsNoAnswer(String file, String reason) {
        library = file;
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        String uri = prepared(host, new Environment()).text("PMIX_SERVER_URI4").orElseThrow();
        int port = Integer.parseInt(uri.substring(uri.lastIndexOf(':') + 1));
        Peer rank = Peer.saying("job-5f3a", loop, port);
        Turns.until(loop, () -> !host.events().isEmpty());
        // By the time that a later connection is closed, the rank would have seen its own end.
        Peer later = Peer.saying("x".repeat(Relay.MAX_GREETING_BYTES + 1), loop, port);
        Turns.until(loop, () -> later.ended);

        assertThat(host.events())
                .singleElement()
                .asString()
                .startsWith("fail ")
                .contains(file, reason, "libpmix2", "pmi_pmix_library");
        assertThat(rank.ended).isFalse();
        assertThat(rank.heard).isEmpty();
    }

    @Test
    void anotherNodesQuestionIsAnsweredEvenIfTheRanksAreGone() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 1));
        Requests asker = new Requests(loop, hosts.get(0));
        List<Modex> replies = new ArrayList<>();
        asker.fetch(1, replies::add);
        Turns.until(loop, () -> !hosts.get(1).events().isEmpty());
        hosts.get(1).session().close();
        asker.fetch(1, replies::add);
        Turns.until(loop, () -> replies.size() == 2);
        assertThat(replies).containsOnly(Modex.NOT_FOUND);
    }

    @Test
    void jobsOnOneNodeShareNoNodeRankAndThoseOfAnEndedJobAreUsedAgain() {
        String variable = "OMPI_COMM_WORLD_NODE_RANK";
        TestPmiHost first = open(TestPmiHost.job(0, 0)).getFirst();
        assertThat(prepared(open(TestPmiHost.job(0)).getFirst(), new Environment())
                        .text(variable))
                .contains("2");
        first.session().close();
        assertThat(prepared(open(TestPmiHost.job(0)).getFirst(), new Environment())
                        .text(variable))
                .contains("0");
    }
}
