package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks get the variables, streams and signals of the chosen launcher. */
class DialectRanksTest {
    @TempDir
    Path folder;

    private Muster in(String dialect) {
        return Cluster.head().in(folder).env("MUSTER_MCA_dialect", dialect);
    }

    @Test
    void openMpiTagsItsFilesAndSendsOnlyNamedVariables() {
        Run.Result result = in("ompi").shell("""
                A=1 B=2 muster run -H head,node1 -x A --tag-output --output-filename 'l{o}g' \\
                  sh -c 'echo "$A,$B,$OMPI_UNIVERSE_SIZE"; echo oops >&2'""");
        assertThat(result.lines()).containsExactlyInAnyOrder("[1,0]<stdout>:1,2,2", "[1,1]<stdout>:1,,2");
        assertThat(folder.resolve("l{o}g/1/rank.1/stdout")).hasContent("[1,1]<stdout>:1,,2");
        assertThat(folder.resolve("l{o}g/1/rank.1/stderr")).hasContent("[1,1]<stderr>:oops");
    }

    @Test
    void intelFeedsSomeRanksAndDivertsOneStream() {
        Run.Result result = in("intel").shell("""
                (echo head:1; echo node1:2) >machines
                echo in | muster run -machinefile machines -n 3 -s 0,2 -errfile-pattern e.%r -print-all-exitcodes \\
                  sh -c 'echo "$PMI_RANK:$(cat)"; echo $MPI_LOCALRANKID/$MPI_LOCALNRANKS >&2'""");
        assertThat(result.lines()).containsExactlyInAnyOrder("0:in", "1:", "2:in");
        assertThat(result.err()).isEqualTo("muster: ranks 0-2 exited with status 0\n");
        assertThat(folder.resolve("e.2")).hasContent("1/2");
    }

    @Test
    void hydraLeavesSigtermToTheRanksUntilASecondOne() {
        String rank = "trap 'echo alarm' ALRM; trap 'echo term' TERM; echo up; while :; do sleep 1 & wait; done";
        try (Run run = in("hydra").start("run", "-hosts", "node1", "-n", "1", "--grace", "0", "sh", "-c", rank)) {
            run.awaitLines(1);
            run.signal("TERM");
            run.awaitLines(2);
            run.signal("ALRM");
            assertThat(run.awaitLines(3)).containsExactly("up", "term", "alarm");
            run.signal("TERM");
            assertThat(run.finish().status()).isEqualTo(143);
        }
    }
}
