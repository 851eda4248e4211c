package dev.muster.itests.bench;

import java.util.Locale;
import java.util.Set;

/** What can be asked for by name, in the order in which everything runs. */
enum Work {
    TRUE(1, true, "-n 4 /bin/true"),
    MANY(1, true, "-n 512 /bin/true, also beside a bare C loop"),
    WARM_TRUE(1, true, "-n 4 /bin/true in a standing DVM, also beside prun and a step of srun"),
    WARM_MANY(1, true, "the same with 512 ranks"),
    WARM_SSH(16, true, "the same with a rank on each of 16 hosts"),
    CTEST(1, true, "100 short MPI tests under 'muster dvm exec -- ctest', for each of four MPI libraries"),
    MPI(1, true, "mpi_check with 32 ranks, for each of four MPI libraries"),
    LATENCY(1, true, "ping-pong and MPI_Allreduce between two bound ranks, for each of six MPI libraries"),
    SSH(16, true, "/bin/true on 16 hosts"),
    PRELOAD(
            16,
            false,
            "--preload-muster on 16 hosts: the bytes of a first launch, and a second beside an installed one"),
    OUTPUT(1, true, "4 ranks write 256 MB of 80-byte lines into a pipe"),
    TAGGED(1, true, "the same, with tags"),
    REMOTE_OUTPUT(1, true, "output, with the ranks on another host"),
    REMOTE_TAGGED(1, true, "tagged, with the ranks on another host"),
    REMOTE_LONG(1, true, "remote-output with 2,560 MB, beside Hydra only"),
    STDIN(1, true, "256 MB of standard input to a rank on another host"),
    SCALE(30, false, "ten times the ranks, hosts and bytes"),
    MAP(1, false, "muster map of 100,000 and 1,000,000 ranks"),
    SIM(1, false, "a simulated launch and fence on 10,000 nodes (always one run)"),
    MEMORY(1, false, "memory and CPU of a daemon and the head (always one run)"),
    STORE(1, false, "storing 1 GB in a snapshot, beside a plain copy"),
    RECOVERY(1, false, "from a killed rank until the job runs again"),
    DVM(1, false, "70,000 jobs in a DVM, and one job beside mpirun"),
    SWEEP(4, false, "2,000 short jobs on 4 hosts, beside GNU parallel with --sshlogin"),
    TORCH(1, false, "a short training run, and from a killed rank to training again, beside torchrun"),
    STACKS(8, false, "the stacks of 64 hung ranks on 8 hosts, beside a loop of ssh and gdb"),
    RING(1, false, "messages between Java ranks, beside a plain socket"),
    SOAK(1, false, "100,000 warm launches of all kinds, 8 at a time (only when named, and always one run)");

    /** What the word "targets" stands for. */
    static final Set<Work> TARGETS =
            Set.of(WARM_TRUE, WARM_MANY, WARM_SSH, CTEST, SSH, OUTPUT, TAGGED, REMOTE_OUTPUT, REMOTE_LONG);

    final int nodes;
    final boolean hasPeers;
    final String summary;

    Work(int nodes, boolean hasPeers, String summary) {
        this.nodes = nodes;
        this.hasPeers = hasPeers;
        this.summary = summary;
    }

    /** Whether it needs MUSTER_DVM and "dvm exec", which older installations lack. */
    boolean isWarm() {
        return Set.of(WARM_TRUE, WARM_MANY, WARM_SSH, CTEST, SOAK).contains(this);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
