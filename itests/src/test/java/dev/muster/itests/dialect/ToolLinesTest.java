package dev.muster.itests.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launches that Kubeflow's MPI operator sets up, and the lines that the runners of Horovod and DeepSpeed build. */
class ToolLinesTest {
    private static final String RANK = " sh -c 'echo $MUSTER_RANK $(hostname) $SHOWN $LOCAL_RANK'";

    @TempDir
    Path folder;

    /** With a dialect's mpirun first on the PATH, or for "none" with the one that has no dialect. */
    private List<String> run(String dialect, String script) {
        Path commands = Muster.HOME.resolve(dialect.equals("none") ? "mpi/bin" : "mpi/" + dialect + "/bin");
        return Cluster.head()
                .in(folder)
                .shell("PATH='" + commands + "':$PATH\n" + script)
                .successLines();
    }

    /** The workers are reached only under a name that ssh has from the operator's arguments, so those must have counted. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ompi  | ' slots=' | OMPI_MCA_orte_default_hostfile | OMPI_MCA_plm_rsh_args | OMPI_MCA_orte_keep_fqdn_hostnames=true OMPI_MCA_orte_set_default_slots=2
            intel | :         | I_MPI_HYDRA_HOST_FILE | I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS | I_MPI_PERHOST=2
            hydra | :         | HYDRA_HOST_FILE | HYDRA_LAUNCH_EXTRA_ARGS | ''
            """)
    void kubeflow(String dialect, String slots, String hostfile, String arguments, String others) throws IOException {
        Files.writeString(
                folder.resolve("hostfile"),
                "pi-worker-0.pi.default.svc%1$s2\npi-worker-1.pi.default.svc%1$s2\n".formatted(slots));
        Files.writeString(folder.resolve("names"), """
                Host pi-worker-0.*
                HostName node1
                Host pi-worker-1.*
                HostName node2
                Host *
                Include /etc/ssh/ssh_config
                """);
        String variables = "K_MPI_JOB_ROLE=launcher %s=$PWD/hostfile %s=\"-o ConnectionAttempts=10 -F $PWD/names\" %s"
                .formatted(hostfile, arguments, others);
        for (String chosen : List.of(dialect, "none")) {
            assertThat(run(chosen, variables + " mpirun -n 4" + RANK))
                    .containsExactlyInAnyOrder("0 node1", "1 node1", "2 node2", "3 node2");
        }
    }

    /** The name, and then the server, appear once ssh has failed for want of them. The agent only keeps ssh's log. */
    @Test
    void aWorkerWhoseNameAndServerComeLate() throws IOException {
        Files.writeString(
                folder.resolve("agent"),
                "#!/bin/bash\nset -o pipefail\n{ ssh -v -F names \"$@\" 2>&1 >&3 | tee -a log >&2; } 3>&1\n");
        assertThat(run("hydra", """
                chmod +x agent
                touch log names
                echo worker.pi.default.svc:1 >hostfile
                after() { until grep -q "$1" log; do [ -e over ] && exit; sleep 0.05; done; }
                (
                  after 'resolve hostname'
                  printf 'HostName node1\\nPort 2222\\nInclude /etc/ssh/ssh_config\\n' >new && mv new names
                  after 'Connection refused'
                  ssh node1 "exec timeout 60 /usr/sbin/sshd -d -p 2222 -f /run/testcluster/$TESTCLUSTER/sshd_config"
                ) >/dev/null 2>&1 &
                trap 'touch over; wait' EXIT
                export HYDRA_HOST_FILE=hostfile HYDRA_LAUNCH_EXTRA_ARGS='-o ConnectionAttempts=10' HYDRA_LAUNCHER_EXEC=$PWD/agent
                mpirun -n 1""" + RANK)).containsExactly("0 node1");
        assertThat(folder.resolve("log")).content().contains("resolve hostname", "Connection refused");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ompi  | Open MPI     | --allow-run-as-root --tag-output -np 4 -H node1:2,node2:2 -bind-to none -map-by slot -mca pml ob1 -mca btl ^openib -mca plm_rsh_no_tree_spawn true -mca plm_rsh_num_concurrent 2 -mca plm_rsh_args "-p 22" -mca btl_tcp_if_include eth0 -x NCCL_SOCKET_IFNAME=eth0 -x PATH -x SHOWN | [1,%d]<stdout>:
            hydra | HYDRA        | -l -np 4 -ppn 2 -hosts node1,node2 -bind-to none -map-by slot -bootstrap=ssh -bootstrap-exec-args "-p 22" -iface eth0 -genv NCCL_SOCKET_IFNAME=eth0 | '[%d] '
            intel | Intel(R) MPI | -l -np 4 -ppn 2 -hosts node1,node2 -bootstrap=ssh -bootstrap-exec-args "-p 22" -iface eth0 -genv NCCL_SOCKET_IFNAME=eth0 | '[%d] '
            """)
    void horovod(String dialect, String sought, String options, String tag) {
        assertThat(run(dialect, "mpirun --version | grep -qF '" + sought + "' && SHOWN=x mpirun " + options + RANK))
                .containsExactlyInAnyOrder(
                        tag.formatted(0) + "0 node1 x",
                        tag.formatted(1) + "1 node1 x",
                        tag.formatted(2) + "2 node2 x",
                        tag.formatted(3) + "3 node2 x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ompi  | -n 4 -hostfile hostfile --mca btl ^openib --mca btl_tcp_if_include eth0 -x UCX_TLS=tcp -x SHOWN=x
            hydra | -n 4 -ppn 2 -genv SHOWN=x -genv MASTER_ADDR node1 -genv WORLD_SIZE 4 -genv LOCAL_SIZE 2 -hosts node1,node2
            """)
    void deepSpeed(String dialect, String options) throws IOException {
        Files.writeString(folder.resolve("hostfile"), "node1 slots=2\nnode2 slots=2\n");
        assertThat(run(dialect, "mpirun " + options + RANK))
                .containsExactlyInAnyOrder("0 node1 x", "1 node1 x", "2 node2 x", "3 node2 x");
    }

    @Test
    void deepSpeedGivesIntelMpiAProgramForEachRank() {
        StringBuilder line = new StringBuilder(
                "mpirun -ppn 2 -genv SHOWN x -genv WORLD_SIZE 4 -genv I_MPI_PIN 0 -hosts node1,node2");
        for (int rank = 0; rank < 4; rank++) {
            line.append(rank == 0 ? "" : " :")
                    .append(" -n 1 -env RANK %d -env LOCAL_RANK %d".formatted(rank, rank % 2))
                    .append(RANK);
        }
        assertThat(run("intel", line.toString()))
                .containsExactlyInAnyOrder("0 node1 x 0", "1 node1 x 1", "2 node2 x 0", "3 node2 x 1");
    }
}
