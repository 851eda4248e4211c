package dev.muster.ras.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.ras.Host;
import dev.muster.ras.HostSyntax;
import dev.muster.ras.NamedHosts;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnreadAllocationTest {
    private final TestNode node = new TestNode(0, new VirtualLoop());

    private List<Host> allocate(String variables, String ras, List<NamedHosts> named) {
        for (String entry : variables.split(" ", -1)) {
            String[] parts = entry.split("=", 2);
            node.withVariable(parts[0], parts[1]);
        }
        return new HostsRas().allocate(node.withParameter("ras", ras), named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_JOB_ID=7                          | ''          | Slurm job (SLURM_JOB_ID is set)
            SLURM_JOB_ID=7                          | slurm,hosts | Slurm
            PBS_JOBID=7.server                      | ^slurm      | PBS
            LSB_JOBID=7                             | ''          | LSF
            JOB_ID=7 NSLOTS=8 NHOSTS=2              | ''          | Grid Engine
            JOB_ID=7 NSLOTS=8 PE=mpi                | ''          | Grid Engine
            FLUX_JOB_ID=f7                          | ''          | no ras component for Flux
            FLUX_URI=local:///tmp/flux-abc/local-0  | ''          | Flux
            COBALT_JOBID=7 COBALT_NODEFILE=/a       | ''          | --hostfile "$COBALT_NODEFILE"
            OAR_JOB_ID=7                            | ''          | --host or --hostfile
            _CONDOR_NPROCS=4                        | ''          | HTCondor
            """)
    void aJobDoesNotFallBackToThisMachine(String variables, String ras, String words) {
        assertThatThrownBy(() -> allocate(variables, ras, List.of()))
                .hasMessageContainingAll("cannot read the allocation", words, "--mca ras hosts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JOB_ID=7 SGE_ROOT=/a SLURM_CONF=/b PBS_SERVER=c LSF_ENVDIR=/d | ''
            SLURM_JOB_ID= FLUX_URI=local:///run/flux/local                | ''
            JOB_ID=7 NSLOTS=1 NHOSTS=1 SGE_JOB_SPOOL_DIR=/a               | ''
            SGE_JOB_SPOOL_DIR=/a                                          | ''
            FLUX_JOB_ID=f7 FLUX_JOB_NNODES=1                              | ''
            SLURM_JOB_ID=7                                                | hosts
            SLURM_JOB_ID=7                                                | ^pbs,slurm
            """)
    void thisMachineServesWhereItIsMeant(String variables, String ras) {
        assertThat(allocate(variables, ras, List.of())).extracting(Host::name).containsExactly(node.hostName());
    }

    @Test
    void theUserMayNameTheHosts() {
        assertThat(allocate("OAR_JOB_ID=7", "", List.of(new NamedHosts(HostSyntax.parseOption("a"), List.of()))))
                .extracting(Host::name)
                .containsExactly("a");
    }
}
