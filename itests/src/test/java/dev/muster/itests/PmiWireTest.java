package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How ranks reach PMI-1 and PMI-2, through wrappers too, on one host and on two. */
class PmiWireTest {
    private static final String ONE_HOST = "-H head:2";
    private static final String TWO_HOSTS = "-H node1,node2";

    /** Python closes every descriptor above 2 in its children. */
    private static final String RUN_EACH =
            "import subprocess, sys; sys.exit(any(subprocess.call(program) for program in sys.argv[1:]))";

    private static Muster head() {
        return Cluster.head().env("PYTHON", Needs.file("/usr/bin/python3")).env("RUN_EACH", RUN_EACH);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {ONE_HOST + "|1", TWO_HOSTS + "|2"})
    void bothDescriptorsAreServedAndAWrapperMayTakeTheLowOnes(String hosts, int nodes) {
        String script = """
                ahead=$'cmd=init pmi_version=3 pmi_subversion=0\\ncmd=barrier_in\\ncmd=finalize'
                cat <<<"$ahead"$'\\n'"$ahead" >&3
                for _ in 1 2 3 4 5 6; do read -r -u 3 reply; ((PMI_RANK)) || echo "$reply"; done
                exec 3>&1 4>&1 5>&1 6>&1 7>&1 8>&1 9>&1
                exec "$0"
                """;
        String answers = """
                cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0
                cmd=barrier_out rc=0
                cmd=finalize_ack rc=0
                """;
        assertThat(head().env("SCRIPT", script)
                        .shell("muster run --timeout 60 " + hosts + " bash -c \"$SCRIPT\" " + Mpi.MPICH4.check())
                        .success())
                .isEqualTo(answers + answers + "ok size=2 nodes=" + nodes + "\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {ONE_HOST + "|1|(0,1,2)", TWO_HOSTS + "|2|(0,2,1)"})
    void thePortServesOneProgramAfterAnotherUnderPython(String hosts, int nodes, String mapping) {
        List<String> programs = List.of(
                Mpi.MPICH4.check(),
                Mpi.MPICH5.check(),
                Mpi.INTEL.check(),
                Mpi.MVAPICH.check(),
                Needs.peer("bin/check.pmi2"));
        assertThat(head().shell("muster run -pmi-port " + hosts + " $PYTHON -Sc \"$RUN_EACH\" "
                                + String.join(" ", programs))
                        .success())
                .isEqualTo(
                        ("ok size=2 nodes=" + nodes + "\n").repeat(4) + "ok size=2 mapping=(vector," + mapping + ")\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {ONE_HOST + "|MPICH4", TWO_HOSTS + "|MPICH5"})
    void theFailureWithoutThePortNamesTheOption(String hosts, Mpi mpi) {
        Run.Result result = head().shell("muster run " + hosts + " $PYTHON -Sc \"$RUN_EACH\" " + mpi.check());
        assertThat(result.status()).as(result.toString()).isOne();
        assertThat(result.err()).containsOnlyOnce("Run the job with --pmi-port");
    }

    /** The stranger's second visit ends before the daemon, which is stopped, can ask whose it is. */
    @ParameterizedTest
    @ValueSource(strings = {"-H head:1", TWO_HOSTS})
    void thePortAdmitsNoOtherUser(String hosts) {
        String script = """
                export port=/dev/tcp/${PMI_PORT/://}
                greet='exec 5<>$port; echo cmd=initack >&5; read -r -u 5 reply 2>/dev/null; echo "$0 hears [$reply]"'
                other() { setpriv --reuid 65534 bash -pc "$@"; }
                other "$greet" stranger
                kill -STOP $PPID
                other 'printf "cmd=init pmi_version=1 pmi_subversion=1\\ncmd=abort exitcode=9\\n" >$port'
                kill -CONT $PPID
                bash -c "$greet" owner
                """;
        assertThat(head().env("SCRIPT", script)
                        .shell("muster run --pmi-port " + hosts + " bash -c \"$SCRIPT\"")
                        .successLines())
                .containsOnly("stranger hears []", "owner hears [cmd=initack]");
    }
}
