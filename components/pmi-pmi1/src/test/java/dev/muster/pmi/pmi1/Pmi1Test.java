package dev.muster.pmi.pmi1;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.TaskMap;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiSession;
import dev.muster.testkit.PmiSocketContract;
import dev.muster.testkit.TestPmiHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Pmi1Test extends PmiSocketContract {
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

    @ParameterizedTest
    @ValueSource(strings = {"publish", "unpublish", "lookup"})
    void namesAreAnErrorThatTheRankCanHandle(String verb) {
        assertThat(greetAll(open(TestPmiHost.job(0))).getFirst().say("cmd=" + verb + "_name service=s\n"))
                .startsWith("cmd=" + verb + "_result rc=1 ");
    }

    @Test
    void aSpawnOfTwoProgramsGetsOneError() {
        Rank rank = greetAll(open(TestPmiHost.job(0))).getFirst();
        String block = "mcmd=spawn\nnprocs=2\nexecname=a\ntotspawns=2\nspawnssofar=N\narg1=x cmd=finalize\nendcmd\n";
        assertThat(rank.say(block.replace("N", "1"))).isEmpty();
        assertThat(rank.say(block.replace("N", "2")))
                .startsWith("cmd=spawn_result rc=1 ")
                .hasLineCount(1);
        assertThat(rank.say(fence())).isEqualTo("cmd=barrier_out rc=0\n");
    }
}
