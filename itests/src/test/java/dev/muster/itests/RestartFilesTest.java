package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Mpi;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Debian's LAMMPS and GROMACS as they are, on a cluster of its own. A named pipe holds each in the middle of its run. */
class RestartFilesTest {
    private static final String TOOLS = Muster.ROOT + "/itests/tools/";
    private static final Muster OUTSIDE =
            Muster.local().env("TESTCLUSTER", "files" + ProcessHandle.current().pid());
    private static final Map<Code, byte[]> UNDISTURBED = new EnumMap<>(Code.class);

    private static boolean started;

    @TempDir
    Path folder;

    enum Code {
        LAMMPS(
                "lammps",
                "true",
                "--snapshot-files 'melt.*.restart' --restart-args '-in in.restart -var from {file}'",
                "lmp -in in.start",
                "gate",
                "melt.*.restart",
                "result"),
        GROMACS(
                "gromacs",
                "gmx genconf -f atom.gro -nbox 10 -o argon.gro && gmx grompp -f argon.mdp -c argon.gro -p argon.top",
                "--snapshot-files state.cpt --restart-args '{args} -cpi {file}'",
                "gmx_mpi mdrun -reprod -ntomp 1 -cpt 0",
                // It writes each checkpoint under such a name, and then renames it.
                "state_step400.cpt",
                "state.cpt state_prev.cpt",
                "traj.trr");

        final String inputs;
        final String preparation;
        final String options;
        final String command;
        final String gate;
        final String restartFiles;
        final String result;

        Code(
                String inputs,
                String preparation,
                String options,
                String command,
                String gate,
                String restartFiles,
                String result) {
            this.inputs = inputs;
            this.preparation = preparation;
            this.options = options;
            this.command = command;
            this.gate = gate;
            this.restartFiles = restartFiles;
            this.result = result;
        }
    }

    @BeforeAll
    static void startSlurm() {
        Needs.root();
        Stream.of("/usr/sbin/sshd", "/usr/sbin/slurmctld", "/usr/bin/lmp", "/usr/bin/gmx_mpi")
                .forEach(Needs::file);
        started = true;
        control("up", "3");
        OUTSIDE.under(TOOLS + "testslurm", "up").shell("").success();
    }

    @AfterAll
    static void stopSlurm() {
        if (started) {
            control("down");
        }
    }

    private static void control(String... arguments) {
        OUTSIDE.under(TOOLS + "testcluster").under(arguments).shell("").success();
    }

    private Muster head() {
        return OUTSIDE.in(folder).under(TOOLS + "testslurm", "run");
    }

    private void succeed(String script) {
        Run.Result result = head().shell(script);
        assertThat(result.status()).as(result.toString()).isZero();
    }

    /** Leaves the inputs and the closed gate in the folder, and returns the result of a run that nothing disturbs. */
    private byte[] prepare(Code code) throws IOException {
        succeed("cp " + Muster.ROOT + "/itests/programs/restart/" + code.inputs + "/* . && " + code.preparation);
        if (!UNDISTURBED.containsKey(code)) {
            succeed("inputs=$(ls); mkdir plain && cp $inputs plain && cd plain && muster run -n 2 -H head:2 "
                    + Mpi.QUICK + " " + code.command);
            UNDISTURBED.put(code, Files.readAllBytes(folder.resolve("plain").resolve(code.result)));
        }
        succeed("mkfifo " + code.gate);
        return UNDISTURBED.get(code);
    }

    private void awaitSnapshot(BooleanSupplier running) {
        Path first = folder.resolve("snaps/snapshot-0-1");
        Run.await(() -> "a snapshot", () -> Files.exists(first) || !running.getAsBoolean());
        assertThat(first).exists();
    }

    /** The program's own files go too, so that only the snapshot can bring it back. */
    private void openGate(Code code) {
        succeed("exec 3<>" + code.gate + "; rm -f " + code.gate + " " + code.restartFiles);
    }

    @ParameterizedTest
    @EnumSource
    void theResultIsTheSameAfterTheWritersNodeHasCrashed(Code code) throws IOException {
        byte[] expected = prepare(code);
        try (Run job = head().startShell("exec muster run -n 2 -H node3,node1,node2 --max-restarts 1 " + Mpi.QUICK
                + " --mca sensor_heartbeat_timeout 5 --snapshot-dir snaps " + code.options + " " + code.command)) {
            awaitSnapshot(job::isAlive);
            control("crash", "node3");
            try {
                openGate(code);
                Run.Result result = job.finish();
                assertThat(result.status()).as(result.toString()).isZero();
                assertThat(result.err()).containsPattern("restarting the job from snapshot \\d+ on node\\[1-2]");
            } finally {
                control("boot", "node3");
            }
        }
        assertThat(folder.resolve(code.result)).isNotEmptyFile().hasBinaryContent(expected);
    }

    @ParameterizedTest
    @EnumSource
    void theResultIsTheSameAfterScancelAndTheSameScript(Code code) throws IOException {
        byte[] expected = prepare(code);
        Files.writeString(folder.resolve("job"), """
                #!/bin/sh
                #SBATCH --nodelist=node1,node2 --nodes=2 --ntasks-per-node=1 --output=out --open-mode=append
                exec muster run %s --grace 0.5 --snapshot-dir snaps --resume %s %s
                """.formatted(Mpi.QUICK, code.options, code.command));
        String id = head().shell("sbatch --parsable job").success().strip();
        BooleanSupplier queued =
                () -> !head().shell("sleep 0.2; squeue -h").success().isEmpty();
        awaitSnapshot(queued);
        succeed("scancel " + id);
        Run.await(() -> "the end of job " + id, () -> !queued.getAsBoolean());
        assertThat(folder.resolve("out")).content().doesNotContain("restarting");
        openGate(code);

        succeed("sbatch job");
        Run.await(() -> "the end of the second job", () -> !queued.getAsBoolean());
        assertThat(folder.resolve("out")).content().containsPattern("from snapshot \\d+");
        assertThat(folder.resolve(code.result)).isNotEmptyFile().hasBinaryContent(expected);
    }

    /** Each node has a disk of its own at /mnt. The kernel closes the last files, half written, as their writers die. */
    @Test
    void filesFromAllNodesReachEveryRankAndNoneIsCutShort() throws IOException {
        Files.writeString(folder.resolve("rank"), """
                if [ "$MUSTER_RESTORE_DIR" ]; then cd "$1" && echo "$MUSTER_SIZE" $(cat */state); exit; fi
                mkdir -p /mnt/out/part$MUSTER_RANK
                echo whole$MUSTER_RANK >/mnt/out/part$MUSTER_RANK/state
                until [ -d snaps/snapshot-0-1 ]; do sleep 0.1; done
                exec 3>/mnt/out/part$MUSTER_RANK/state
                echo half >&3
                kill -KILL $$
                """);
        Run.Result failed = head().shell("muster run -H node1,node2 --mca sstore stage --snapshot-dir snaps"
                + " --snapshot-files '/mnt/out/part{rank}/state' --restart-args 'rank {dir}' sh rank");
        assertThat(failed.failure(137)).contains("may be cut short");
        assertThat(folder.resolve("snaps/snapshot-0-1/snapshot.json")).content().contains("\"format\": 2");
        assertThat(head().shell("muster restart --mca sstore central -n 3 -H head,node1:2 snaps")
                        .lines())
                .isEqualTo(List.of("3 whole0 whole1", "3 whole0 whole1", "3 whole0 whole1"));
    }
}
