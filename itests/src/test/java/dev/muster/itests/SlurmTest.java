package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.JavaRanks;
import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.ProcFiles;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import dev.muster.itests.support.SlurmCluster;
import dev.muster.itests.support.StandInGpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs under a real Slurm. */
class SlurmTest {
    private static final String JOB = "salloc -Q -N3 -n7 muster run ";
    private static final String WHERE = " sh -c 'echo $MUSTER_RANK $(hostname) $SLURMD_NODENAME $SLURM_NODEID"
            + " $SLURM_CPUS_ON_NODE $SLURM_NTASKS $SLURM_STEP_ID $SLURM_PROCID'";
    private static final String SLEEPER = "sh -c 'echo $MUSTER_RANK $SLURM_JOB_ID $PPID $$; exec sleep 600'";

    /** It saves on USR1 and on TERM, where it takes longer than the grace outside a scheduler. */
    private static final String SAVER = """
            save() {
              mkdir $MUSTER_SAVE_DIR/1.tmp && { sleep $1 || echo cut short; }
              mv $MUSTER_SAVE_DIR/1.tmp $MUSTER_SAVE_DIR/1
              exit 0
            }
            trap 'echo got TERM $MUSTER_RANK; save 3' TERM
            trap 'trap "" TERM; save 0' USR1
            trap 'echo got USR2 $MUSTER_RANK' USR2
            echo ready
            while :; do sleep 1 & wait $!; done 2>/dev/null
            """;

    private static final String AWAIT = """
            await() { until [ "$(grep -sc "$1" out)" = $2 ]; do sleep 0.1; done; }
            """;

    @TempDir
    Path folder;

    /** With -DunderSlurm, the jobs of other tests hold the nodes. */
    @BeforeAll
    @AfterAll
    static void stopSlurm() {
        SlurmCluster.stop();
    }

    private Muster head() {
        return SlurmCluster.login(folder);
    }

    @ParameterizedTest
    @EnumSource(names = {"OMPI4", "OMPI5", "MPICH4", "MPICH5"})
    void anMpiJobFillsTheAllocation(Mpi mpi) {
        assertThat(head().shell(JOB + Mpi.QUICK + " " + mpi.check()).success()).isEqualTo("ok size=7 nodes=3\n");
    }

    @Test
    void underSbatchOneStepCoversAllNodes() throws IOException {
        Files.writeString(
                folder.resolve("job"),
                "#!/bin/sh\nmuster run" + WHERE + "\nsrun -N1 -n1 sh -c 'echo steps before: $SLURM_STEP_ID'\n");
        assertThat(head().env("MUSTER_MCA_ras_slurm_signal_step", "false")
                        .shell("sbatch -Q --wait -N3 --ntasks-per-node=1 -c2 -o out job && cat out")
                        .successLines())
                .containsExactlyInAnyOrder(
                        "0 node1 node1 0 2 3", "1 node2 node2 1 2 3", "2 node3 node3 2 2 3", "steps before: 1");
    }

    @Test
    void optionsWrittenForSrunAreExplained() {
        Run.Result result =
                head().shell("salloc -Q -N1 -n2 sh -c 'muster run -c 2 echo ran; muster run --mpi=pmix true'");
        assertThat(result.lines()).containsExactly("ran", "ran");
        assertThat(result.failure(125)).contains("not srun's CPUs per task", "It is srun's");
    }

    @Test
    void aJobInEachTaskOfSrunGetsOneWarning() {
        Run.Result result = head().shell("srun -Q -N1 -n3 muster run -n 1 echo ran");
        assertThat(result.status()).isZero();
        assertThat(result.lines()).containsExactly("ran", "ran", "ran");
        assertThat(result.err()).containsOnlyOnce("each one runs a whole job");
    }

    @Test
    void aRankInTheStepOnTheHeadsNodeTakesOnlyTheInputThatItReads() throws IOException {
        Files.writeString(folder.resolve("list"), "a\nb\nc\nd\n");
        Files.writeString(folder.resolve("job"), """
                #!/bin/sh
                loop() {
                  while read x; do
                    muster run -n 1 sh -c 'read y; echo $0 $y $(grep -zc ^SLURM_STEP_ID= /proc/$PPID/environ)' $x
                  done
                }
                loop <list
                cat list | loop
                """);
        assertThat(SlurmCluster.loginAsUser(folder)
                        .shell("sbatch -Q --wait -N2 -o out job && cat out")
                        .successLines())
                .containsExactly("a b 1", "c d 1", "a b 1", "c d 1");
    }

    /** The head takes itself for node1, whose daemon is in another network namespace. */
    @Test
    void inputThatTheDaemonCannotTakeIsForwardedWithAWarning() {
        Run.Result result = head().shell("echo x | salloc -Q -w node1 env SLURMD_NODENAME=node1 muster run -n 1 cat");
        assertThat(result.status()).isZero();
        assertThat(result.out()).isEqualTo("x\n");
        assertThat(result.err()).contains("node1: standard input is forwarded", "--stdin none");
    }

    @Test
    void aHeterogeneousJobUsesAllComponents() {
        assertThat(SlurmCluster.loginAsUser(folder)
                        .shell(
                                "salloc -Q -N2 -n2 : -N1 -n2 muster run sh -c 'echo $MUSTER_RANK $(hostname) $SLURM_NODEID'")
                        .successLines())
                .containsExactlyInAnyOrder("0 node1 0", "1 node2 1", "2 node3 2", "3 node3 2");
    }

    @Test
    void ranksGetWhatSlurmSetsForATaskOnTheHeadsNodeToo() throws IOException {
        Files.writeString(folder.resolve("job"), """
                #!/bin/sh
                export CHANGED=head UNSET=head GIVEN=head TMPDIR=/mnt/only/here
                mkdir -p $TMPDIR
                muster run -x GIVEN sh -c 'echo $CHANGED ${UNSET-unset} $GIVEN $TMPDIR GPU ${CUDA_VISIBLE_DEVICES-none} $(nproc)'
                """);
        String prolog = "echo export CHANGED=$SLURMD_NODENAME; echo unset UNSET; echo export GIVEN=prolog";
        assertThat(SlurmCluster.loginAsUser(folder)
                        .env("TEST_TASK_PROLOG", prolog)
                        .shell(
                                "sbatch -Q --wait -o out -w node1 -n1 -c1 --gres=gpu:2 : -w node2 -n1 -c1 job && cat out")
                        .successLines())
                .containsExactlyInAnyOrder(
                        "node1 unset head /mnt/only/here GPU 0,1 1", "node2 unset head /tmp GPU none 1");
    }

    /** The hosts have three GPUs, of which Slurm knows two. */
    @Test
    void ranksGetAllGpusThatTheJobHasOnEachNodeAndNoOthers() throws IOException {
        Files.writeString(folder.resolve("job"), """
                #!/bin/sh
                run() { muster run --gpus-per-rank 1 sh -c 'echo $0 $(hostname) $CUDA_VISIBLE_DEVICES' $1; }
                run all
                CUDA_VISIBLE_DEVICES=GPU-a1 run picked
                """);
        assertThat(head().env("MUSTER_MCA_topology_xml_file", StandInGpus.write(folder.resolve("machine.xml"), 3))
                        .shell("sbatch -Q --wait -o out -w node1,node2 -n3 --gpus-per-task=1 job; cat out")
                        .successLines())
                .containsExactlyInAnyOrder(
                        "all node1 0", "all node1 1", "all node2 0", "picked node1 GPU-a1", "picked node2 0");
    }

    @Test
    void aStepThatMayLackSomeOfTheJobsGpusIsWarnedOf() throws IOException {
        assertThat(Files.writeString(folder.resolve("scontrol"), "#!/bin/sh\nexit 1\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        assertThat(head().shell("PATH=$PWD:$PATH salloc -Q -N1 -n2 --gpus-per-task=1 muster run true 2>&1")
                        .success())
                .contains("muster: 'scontrol --details show job", "--gres=gpu:N");
    }

    @Test
    void aShareOfTheLaunchStreamAndSignalTestsPassesForAnOrdinaryUser() {
        LaunchTest launch = new LaunchTest();
        StreamsTest streams = new StreamsTest();
        launch.folder = folder;
        streams.folder = folder;
        SlurmCluster.asSites(() -> {
            launch.eachProgramHasItsOwnVariablesAndFolder(Site.REMOTE);
            launch.streamsAreCarriedAndKeptApart(Site.REMOTE);
            launch.ctrlCEndsEveryRank(Site.REMOTE);
            streams.everyByteArrivesBeforeTheSummary(Site.REMOTE);
        });
    }

    @Test
    void aFilterGivesTheOrderAndDaemonsGetUnevenCpus() {
        assertThat(head().env("SRUN_CPUS_PER_TASK", 1)
                        .shell(JOB + "-H node3.cluster.test,192.0.2.1:1" + WHERE)
                        .successLines())
                .containsExactlyInAnyOrder("0 node3 node3 2 1 7", "1 node1 node1 0 4 7");
    }

    @Test
    void whatCannotWorkIsRefused() {
        assertThat(head().shell("salloc -Q -w node1 muster run -H node3 true").failure(125))
                .contains("node3, outside the Slurm allocation");
        assertThat(head().shell(JOB + "--mca oob stdio true").failure(125)).contains("plm slurm", "--mca oob tcp");
        String onNode = "salloc -Q -w node1 env SLURMD_NODENAME=node1 muster run ";
        assertThat(head().shell(onNode + "--mca oob stdio --mca plm_slurm_own_node true true")
                        .failure(125))
                .contains("plm slurm", "--mca oob tcp");
    }

    @Test
    void aDvmHoldsTheAllocationForManyJobs() {
        String script =
                "muster dvm start; trap \"muster dvm stop\" EXIT; muster run --dvm default hostname; muster run --dvm default -n 1 -H node3 hostname";
        assertThat(head().env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                        .shell("salloc -Q -N3 -n3 sh -ec '" + script + "'")
                        .successLines())
                .containsExactlyInAnyOrder("node1", "node2", "node3", "node3");
    }

    @Test
    void aSecondWaveIsASecondStep() {
        String job = "salloc -Q -N3 -n7 muster run --mca ras hosts --hostfile <(echo node3; echo node1:1) ";
        assertThat(head().shell(job + "hostname").successLines()).containsOnly("node1", "node3");
    }

    @Test
    void javaRanksRunUnderPlainSrun() {
        JavaRanks.compile(folder);
        Muster ranks = JavaRanks.in(head(), folder)
                .env("MUSTER_ESS_SECRET", "0123456789abcdef")
                .env("MUSTER_ESS_PORTS", 21000);
        assertThat(ranks.shell("salloc -Q -N2 -n3 sh -ec '$JAVA Ring; srun $JAVA Ring; srun -m cyclic $JAVA Ring'")
                        .successLines())
                .map(line -> line.substring(0, line.indexOf(':')))
                .containsExactly(
                        "ring of 1 ranks on 1 nodes", "ring of 3 ranks on 2 nodes", "ring of 3 ranks on 2 nodes");
    }

    @Test
    void theDoctorReachesEveryNode() {
        assertThat(head().shell("salloc -Q -N3 muster doctor").success()).isEqualTo("node[1-3]: ok\n");
    }

    @Test
    void aKilledDaemonIsNamedAndSlurmSparesTheOthers() {
        try (Run run = head().startShell(JOB + SLEEPER)) {
            List<String[]> ranks = ranks(run);
            Run.signal("KILL", Long.parseLong(ranks.getLast()[2]));
            assertThat(run.finish().failure(125))
                    .contains("node3: the daemon was lost")
                    .doesNotContain("node1", "node2");
            awaitEnd(ranks);
        }
    }

    @Test
    void scancelEndsEverything() {
        try (Run run = head().startShell(JOB + SLEEPER)) {
            List<String[]> ranks = ranks(run);
            head().shell("scancel " + ranks.getFirst()[1]).success();
            assertThat(run.finish().status()).isNotZero();
            awaitEnd(ranks);
        }
    }

    @Test
    void aCancelledStepIsNotTakenForAHostThatIsDown() {
        try (Run run = head().startShell(JOB + SLEEPER)) {
            List<String[]> ranks = ranks(run);
            head().shell("scancel $(squeue -h -s -o '%i %j' | sed -n 's/ muster$//p')")
                    .success();
            assertThat(run.finish().failure(125)).contains("If no scancel was meant");
            awaitEnd(ranks);
        }
    }

    @Test
    void slurmsSignalsReachEachRankOnceAndTheSaveOnTermIsStored() throws IOException {
        Files.writeString(folder.resolve("rank"), SAVER);
        Files.writeString(folder.resolve("job"), "#!/bin/sh\nexec muster run --snapshot-dir snaps sh rank\n");
        String out = head().shell(AWAIT + """
                        job=$(sbatch --parsable -N2 -o out job)
                        await ready 2
                        scancel -s USR2 $job && await USR2 2
                        echo steps: $(squeue -h -s -j $job -o %j | sort) >>steps
                        scancel $job && await 'ended by SIGTERM' 1
                        cat out steps; muster snapshots snaps
                        """).success();
        assertThat(out.lines().filter(line -> line.startsWith("got ")))
                .containsExactlyInAnyOrder("got USR2 0", "got USR2 1", "got TERM 0", "got TERM 1");
        assertThat(out)
                .containsPattern("(?m)^1 .* good$")
                .contains("steps: batch muster\n")
                .doesNotContain("lost", "given up", "cut short");
    }

    @Test
    void aJobStopsBeforeItsTimeLimitAndIsQueuedAgain() throws IOException {
        Files.writeString(folder.resolve("rank"), SAVER);
        // The job always seems to have all of its ten minutes left, however slowly it starts.
        Files.writeString(
                folder.resolve("scontrol"),
                "#!/bin/bash\nset -o pipefail\n/usr/bin/scontrol \"$@\" | sed 's/RunTime=[^ ]*/RunTime=00:00:00/'\n");
        Files.writeString(folder.resolve("job"), """
                #!/bin/sh
                chmod +x scontrol
                trap : TERM
                PATH=$PWD:$PATH
                muster run --snapshot-dir snaps --save-before-end 599 --requeue sh rank
                echo status $?
                """);
        String out = head().shell(AWAIT + """
                        job=$(sbatch --parsable --time=10 -N1 -o out job)
                        await '^status' 1
                        cat out; scontrol show job $job; scancel $job
                        """).success();
        assertThat(out).contains("stopped at snapshot 1", "the job is queued again", "status 124", "Restarts=1");
    }

    @Test
    void twoNamesOfANodeShareADaemonOutsideAnAllocation() {
        Run.Result result = head().env("MUSTER_MCA_plm_rsh_agent", "ssh")
                .shell("muster run -H node1,node1.cluster.test,192.0.2.1 sh -c 'echo $PPID $MUSTER_LOCAL_SIZE'");
        List<String> lines = result.successLines();
        assertThat(lines).hasSize(3).containsOnly(lines.getFirst()).allMatch(line -> line.endsWith(" 3"));
    }

    /** By rank: its number, the job, its daemon's process and its own. */
    private static List<String[]> ranks(Run run) {
        return run.awaitLines(7).stream()
                .sorted()
                .map(line -> line.split(" ", -1))
                .toList();
    }

    private static void awaitEnd(List<String[]> ranks) {
        ProcFiles.awaitEnd(
                ranks.stream().flatMap(rank -> Stream.of(rank[2], rank[3])).toList());
    }
}
