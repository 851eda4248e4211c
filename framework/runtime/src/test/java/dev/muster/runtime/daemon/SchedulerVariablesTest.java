package dev.muster.runtime.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Scratch;
import dev.muster.plm.SentVariables;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerVariablesTest {
    private static final String SLURM = "SLURM_JOB_NODELIST=n[1-2] ";

    private static Environment of(String entries) {
        return Environment.of(
                Arrays.stream(entries.split(" ", -1)).map(Bytes::utf8).toList());
    }

    /** Of the temporary folders, only /scratch/here can be used on the daemon's host. */
    private static List<String> ofRanks(Environment job, Environment daemon) {
        TestNode node = new TestNode(1, new VirtualLoop());
        daemon.names().forEach(name -> node.withVariable(name, daemon.text(name).orElse("")));
        Path temporary =
                Path.of(daemon.text("TMPDIR").filter("/scratch/here"::equals).orElse("/tmp"));
        node.withFacility(new Scratch() {
            @Override
            public Path temporaryFolder() {
                return temporary;
            }

            @Override
            public Path reserve(Path parent) {
                throw new AssertionError();
            }

            @Override
            public void create(Path reserved) {
                throw new AssertionError();
            }

            @Override
            public void removeAtEnd(Path file) {
                throw new AssertionError();
            }
        });
        Environment ranks = job.copy();
        SchedulerVariables.adapt(ranks, job, node);
        return ranks.entries().stream().map(Bytes::toString).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PBS_JOBID=1 TMPDIR=/a ZE_AFFINITY_MASK=1     | A=login                                     | PBS_JOBID=1
            LSB_JOBID=1 TMPDIR=/a CUDA_VISIBLE_DEVICES=1 | TMPDIR=/scratch/here CUDA_VISIBLE_DEVICES=3 | LSB_JOBID=1 TMPDIR=/scratch/here CUDA_VISIBLE_DEVICES=3
            PE_HOSTFILE=f TMPDIR=/a                      | TMPDIR=/a                                   | PE_HOSTFILE=f TMPDIR=/tmp
            JOB_ID=1 TMPDIR=/a ROCR_VISIBLE_DEVICES=1    | TMPDIR=/scratch/here                        | JOB_ID=1 TMPDIR=/a ROCR_VISIBLE_DEVICES=1
            """)
    void underASchedulerTheFolderAndTheGpusAreTheHosts(String job, String daemon, String expected) {
        assertThat(ofRanks(of(job), of(daemon))).containsExactlyInAnyOrder(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({"n1,1,1", "n1,7,'0,1'", "n1,'',''", "n1,-1,-1", "n1,MIG-4f,MIG-4f", "n2,1,'0,1'"})
    void theCallerMayPickAmongTheGpusOfItsOwnNode(String node, String picked, String expected) {
        Environment job = of(SLURM + "SLURMD_NODENAME=n1 CUDA_VISIBLE_DEVICES=" + picked);
        assertThat(ofRanks(job, of("CUDA_VISIBLE_DEVICES=0,1 SLURMD_NODENAME=" + node)))
                .contains("CUDA_VISIBLE_DEVICES=" + expected);
    }

    @Test
    void whatSlurmChangedForTheTaskHoldsButNotTheShapeOfItsStep() {
        Environment sent = of("CHANGED=a UNSET=a CLIENTS=head PWD=/a OMPI_MCA_a=1 BASH_FUNC_f%%=x");
        Environment daemon = SentVariables.withChecksums(sent)
                .removeIf(List.of("UNSET", "BASH_FUNC_f%%")::contains)
                .setAll(of("CHANGED=b SLINGSHOT_VNIS=9 SLURM_TMPDIR=/x PWD=/ OMPI_MCA_a=2 OMPI_MCA_given=2"
                        + " SLURMD_NODENAME=n2 SLURM_NODEID=0 SLURM_NTASKS=1 SLURM_PROCID=0 SLURM_STEP_GPUS=1"));
        Environment job = sent.copy().setAll(of(SLURM + "SLURM_NTASKS=8 CLIENTS=own OMPI_MCA_given=option"));
        assertThat(ofRanks(job, daemon))
                .containsExactlyInAnyOrder((SLURM
                                + "CHANGED=b CLIENTS=own PWD=/a BASH_FUNC_f%%=x SLINGSHOT_VNIS=9 SLURM_TMPDIR=/x"
                                + " OMPI_MCA_a=2 OMPI_MCA_given=option SLURM_NTASKS=8 SLURMD_NODENAME=n2 SLURM_NODEID=1"
                                + " SLURM_STEP_GPUS=1")
                        .split(" ", -1));
    }

    @Test
    void theChecksumsOfManyVariablesFitTheKernelsLimit() {
        Environment many = new Environment();
        for (int i = 0; i < 20_000; i++) {
            many.set("VARIABLE_" + i, i);
        }
        Environment daemon = SentVariables.withChecksums(many).set("VARIABLE_19999", "other");
        assertThat(daemon.entries()).allMatch(entry -> entry.length() < 128 << 10);
        assertThat(SentVariables.among(daemon).orElseThrow().changed()).containsExactly("VARIABLE_19999");
    }
}
