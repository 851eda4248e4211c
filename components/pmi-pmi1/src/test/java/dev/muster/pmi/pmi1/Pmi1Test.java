package dev.muster.pmi.pmi1;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.TaskMap;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiSession;
import dev.muster.testkit.PmiSocketContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestOtherJobs;
import dev.muster.testkit.TestPmiHost;
import dev.muster.testkit.VirtualLoop;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Pmi1Test extends PmiSocketContract {
    private static final String OPENING_OF_MPICH = "cmd=get_maxes\ncmd=get_appnum\ncmd=get_my_kvsname\n";

    @Override
    protected Pmi component() {
        return new Pmi1();
    }

    @Override
    protected String greeting() {
        return "cmd=init pmi_version=1 pmi_subversion=1";
    }

    @Override
    protected String put(String key, String value) {
        return "cmd=put kvsname=job-5f3a key=" + key + " value=" + value + "\n";
    }

    @Override
    protected String get(String key) {
        return "cmd=get kvsname=job-5f3a key=" + key + "\n";
    }

    @Override
    protected String fence() {
        return "cmd=barrier_in\n";
    }

    @Override
    protected String finish() {
        return "cmd=finalize\n";
    }

    @Override
    protected Optional<String> valueIn(String reply) {
        String found = "cmd=get_result rc=0 value=";
        return reply.startsWith(found)
                ? Optional.of(reply.substring(found.length(), reply.length() - 1))
                : Optional.empty();
    }

    @Test
    void answersWhatMpichAsksAtTheStart() {
        Namespace job = new Namespace("J", List.of("a", "b"), TaskMap.of(0, 0, 1, 1), List.of(3, 1), 16);
        Rank rank = greetAll(open(job)).get(3);
        assertThat(rank.say("cmd=get_maxes\ncmd=get_appnum\ncmd=get_my_kvsname\ncmd=get_universe_size\n"
                        + get("PMI_process_mapping")))
                .isEqualTo("""
                        cmd=maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024
                        cmd=appnum rc=0 appnum=1
                        cmd=my_kvsname rc=0 kvsname=J
                        cmd=universe_size rc=0 size=16
                        cmd=get_result rc=0 value=(vector,(0,2,2))
                        """);
    }

    private static Namespace placed(int ranks, IntUnaryOperator nodeOfRank) {
        return TestPmiHost.job(IntStream.range(0, ranks).map(nodeOfRank).toArray());
    }

    private Optional<String> mappingAfter(String opening, Namespace job) {
        Rank rank = greetAll(open(job)).getFirst();
        rank.say(opening);
        return valueIn(rank.say(get("PMI_process_mapping")));
    }

    @Test
    void aMappingThatIsTooLongIsEmptyButForMpichWhichFindsNone() {
        Namespace irregular = placed(600, rank -> Integer.bitCount(rank) % 2);
        assertThat(mappingAfter("", irregular)).contains("");
        assertThat(mappingAfter(OPENING_OF_MPICH, irregular)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"83,83,83,", "84,84,1,pmi_alltoall", "126,126,1,pmi_alltoall", "127,1,1,pmi_alltoall"})
    void theRoundsFitEachClientsBufferAndIntelMpiIsToldWhenTheyDoNot(
            int rounds, int written, int writtenForMpich, @Nullable String algorithm) {
        Namespace cyclic = placed(2 * rounds, rank -> rank % 2);
        assertThat(mappingAfter("", cyclic)).contains("(vector" + ",(0,2,1)".repeat(written) + ")");
        assertThat(mappingAfter(OPENING_OF_MPICH, cyclic))
                .contains("(vector" + ",(0,2,1)".repeat(writtenForMpich) + ")");
        Environment variables = new Environment();
        open(cyclic).getFirst().session().prepare(0, variables);
        assertThat(variables.text("I_MPI_NODEMAP_ALGORITHM")).isEqualTo(Optional.ofNullable(algorithm));
    }

    @Test
    void fieldsMayComeInAnyOrderAndAnOlderClientKeepsItsVersion() {
        Rank rank = greetAll(open(TestPmiHost.job(0))).getFirst();
        assertThat(rank.say("value=v\tkey=k  more=1 cmd=put\n")).isEqualTo("cmd=put_result rc=0\n");
        assertThat(valueIn(rank.say(get("k")))).contains("v");
        assertThat(rank.say("cmd=init pmi_version=1 pmi_subversion=0\n")).contains("pmi_subversion=0 rc=0");
        assertThat(rank.say("cmd=init pmi_version=1 pmi_subversion=7\n")).contains("pmi_subversion=1 rc=0");
    }

    @Test
    void aClientThatGoesOnInPmi2FailsTheJobAndDoesNotHang() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0));
        greetAll(hosts).getFirst().say("38    cmd=fullinit;pmirank=0;threaded=FALSE;");
        assertThat(hosts.getFirst().events().getLast()).startsWith("fail rank 0 speaks PMI-2");
    }

    @Test
    void mpichIsToldWhichKindsOfMemoryAreWanted() {
        TestPmiHost host =
                TestPmiHost.of(node(0).loop(), TestPmiHost.job(0), folder()).getFirst();
        host.open(
                component(),
                new TestNode(0, new VirtualLoop()).withParameter("pmi_pmi1_memory_alloc_kinds", "system,cuda:device"));
        assertThat(valueIn(greet(host, 0).say(get("PMI_mpi_memory_alloc_kinds"))))
                .contains("system,cuda:device");
    }

    @Test
    void aRequestBehindABarrierIsAnsweredAfterIt() {
        List<Rank> ranks = greetAll(open(TestPmiHost.job(0, 1)));
        assertThat(ranks.get(0).say(fence() + get("k"))).isEmpty();
        ranks.get(1).say(put("k", "v") + fence());
        assertThat(ranks.get(0).heard()).isEqualTo("cmd=barrier_out rc=0\ncmd=get_result rc=0 value=v\n");
    }

    @Test
    void choosesPmi1ForMpichUnlessTheUserHasChosen() {
        PmiSession session = open(TestPmiHost.job(0)).getFirst().session();
        Environment plain = new Environment();
        Environment chosen = new Environment().set("MPIR_CVAR_PMI_VERSION", "2");
        session.prepare(0, plain);
        session.prepare(0, chosen);
        assertThat(plain.entries()).contains(Bytes.utf8("PMI_FD=3"), Bytes.utf8("MPIR_CVAR_PMI_VERSION=1"));
        assertThat(chosen.text("MPIR_CVAR_PMI_VERSION")).contains("2");
    }

    @Test
    void removesTheSharedMemoryOfMpich5() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(1, 1, 0));
        greetAll(hosts).forEach(rank -> rank.say("cmd=get_my_kvsname\n"));
        // The hash is that of the file which MPICH 5.0.2 makes for this job's name.
        assertThat(hosts.get(1).filesToRemove())
                .contains(Path.of("/dev/shm/mpich_shm_4ac1c64_0"), Path.of("/dev/shm/mpich_vci_4ac1c64_0"));
        assertThat(hosts.get(0).filesToRemove()).contains(Path.of("/dev/shm/mpich_shm_4ac1c64_1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cmd=abort exitcode=42                       | abort 0 42
            cmd=abort exitcode=-1 message=out\\ of\\ luck | abort 0 -1 out of luck
            cmd=abort exitcode=many                     | fail rank 0 sent a PMI-1 request with no number
            cmd=put kvsname=J key=k                     | fail rank 0 sent a PMI-1 request without value=
            cmd=dance                                   | fail rank 0 sent a PMI-1 request with an unknown command: 'cmd=dance'
            """)
    void endsTheJob(String request, String event) {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0));
        greetAll(hosts).getFirst().say(request + "\n");
        assertThat(hosts.getFirst().events().getLast()).startsWith(event);
    }

    @Test
    void aNameIsFoundOnAnotherNodeUntilItIsUnpublished() {
        List<Rank> ranks = greetAll(open(TestPmiHost.job(0, 1)));
        String publish = "cmd=publish_name service=north sea port=tag#0$ x\n";
        String lookup = "cmd=lookup_name service=north sea\n";
        String unpublish = "cmd=unpublish_name service=north sea\n";
        assertThat(ranks.get(0).say(publish)).isEqualTo("cmd=publish_result rc=0\n");
        assertThat(ranks.get(0).say(publish)).startsWith("cmd=publish_result rc=1 ");
        assertThat(ranks.get(1).say(lookup)).isEqualTo("cmd=lookup_result rc=0 port=tag#0$\\ x\n");
        assertThat(ranks.get(1).say("cmd=lookup_name service=north\n")).startsWith("cmd=lookup_result rc=1 ");
        assertThat(ranks.get(0).say(unpublish)).isEqualTo("cmd=unpublish_result rc=0\n");
        assertThat(ranks.get(0).say(unpublish)).startsWith("cmd=unpublish_result rc=1 ");
        assertThat(ranks.get(1).say(lookup)).startsWith("cmd=lookup_result rc=1 ");
    }

    private static String spawnBlock(int number, String... more) {
        return "mcmd=spawn\nnprocs=2\nexecname=a\ntotspawns=2\nspawnssofar=" + number + "\n" + String.join("\n", more)
                + "\nendcmd\n";
    }

    @Test
    void aSpawnOfTwoProgramsIsOneJobThatStartsWithThePreputs() {
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        Rank rank = greetAll(List.of(host)).getFirst();
        assertThat(rank.say(spawnBlock(
                                1,
                                "argcnt=2",
                                "arg1=x cmd=finalize",
                                "arg2=",
                                "preput_num=1",
                                "preput_key_0=PORT",
                                "preput_val_0=p=1")
                        + spawnBlock(
                                2,
                                "info_num=3",
                                "info_key_0=wdir",
                                "info_val_0=/w",
                                "info_key_1=host",
                                "info_val_1=n1",
                                "info_key_2=path",
                                "info_val_2=/opt")))
                .isEmpty();
        assertThat(host.others().spawns()).hasSize(1);
        TestOtherJobs.Spawn spawn = host.others().spawns().getFirst();
        assertThat(spawn.programs())
                .map(it -> it.ranks() + " " + it.command() + " "
                        + it.directory().orElse(Bytes.EMPTY) + it.hosts().orElse(""))
                .containsExactly("2 [a, x cmd=finalize, ] ", "2 [/opt/a] /wn1");
        // As after the key soft, a rank is missing.
        spawn.started().accept(new Namespace("child", List.of("n1"), TaskMap.of(new int[3]), List.of(2, 1), 3));
        assertThat(rank.say(fence())).isEqualTo("cmd=spawn_result rc=0 errcodes=0,0,0,1\ncmd=barrier_out rc=0\n");

        TestPmiHost child =
                TestPmiHost.of(node(0).loop(), TestPmiHost.job(0), folder()).getFirst();
        child.others().spawnedBy(new OtherJobs.Parent(host.namespace(), 0, spawn.note()));
        Environment variables = new Environment();
        child.open(component(), node(0)).prepare(0, variables);
        assertThat(variables.text("PMI_SPAWNED")).contains("1");
        assertThat(valueIn(greetAll(List.of(child)).getFirst().say(get("PORT"))))
                .contains("p=1");
    }

    @Test
    void aSpawnThatFailsIsOneErrorAndOneWithoutItsArgumentsEndsTheJob() {
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        Rank rank = greetAll(List.of(host)).getFirst();
        rank.say(spawnBlock(1) + spawnBlock(2));
        host.others().spawns().getFirst().failed().accept("no free slots\nAsk for fewer.");
        assertThat(rank.say(fence())).isEqualTo("cmd=spawn_result rc=1 msg=no_free_slots\ncmd=barrier_out rc=0\n");
        rank.say(spawnBlock(1, "argcnt=2000000000"));
        assertThat(host.events().getLast()).startsWith("fail rank 0 sent a PMI-1 request without arg1=");
    }

    @Test
    void lostRanksAreListedInOrderAndASignalFollowsOnlyIfWanted() {
        List<TestPmiHost> hosts = open(TestPmiHost.job(0, 0, 1, 1, 2));
        Rank survivor = greetAll(hosts).getFirst();
        TestPmiHost host = hosts.getFirst();
        assertThat(valueIn(survivor.say(get("PMI_dead_processes")))).contains("");
        host.session().lost(Ranges.of(4), "killed by the test");
        host.session().lost(Ranges.of(2, 3, 4), "killed by the test");
        assertThat(valueIn(survivor.say(get("PMI_dead_processes")))).contains("4,2-3");
        assertThat(host.events()).noneMatch(event -> event.startsWith("signal"));
        host.session().notifyLoss(host.namespace().name(), Ranges.of(4), 137, Optional.empty());
        assertThat(host.events()).endsWith("signal 0-1 USR1");
    }
}
