package dev.muster.itests.bench;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The launchers, and how a user of each would ask for a job. Every MPI keeps its default transports. */
enum Launcher {
    MUSTER("Muster", "[0] "),
    OPEN_MPI_4("Open MPI 4", "[1,0]<stdout>:"),
    OPEN_MPI_5("Open MPI 5", "[1,0]<stdout>: "),
    HYDRA("Hydra", "[0] "),
    HYDRA_5("Hydra 5", "[0] "),
    INTEL("Intel MPI", "[0] "),
    MVAPICH("MVAPICH", "[0] "),
    SRUN("srun", "0: ");

    static final List<Launcher> USUAL = List.of(MUSTER, OPEN_MPI_4, OPEN_MPI_5, HYDRA, SRUN);

    final String title;
    final String firstTag;

    Launcher(String title, String firstTag) {
        this.title = title;
        this.firstTag = firstTag;
    }

    String program(Setup setup) {
        return switch (this) {
            case MUSTER -> Trial.quote(setup.muster());
            case OPEN_MPI_4 -> "mpirun.openmpi";
            case OPEN_MPI_5 -> Trial.quote(setup.peers().resolve("ompi5/bin/mpirun"));
            case HYDRA -> "mpiexec.hydra";
            case HYDRA_5 -> Trial.quote(setup.peers().resolve("mpich5/bin/mpiexec"));
            case INTEL -> Trial.quote(setup.peers().resolve("intel/bin/mpiexec.hydra"));
            case MVAPICH -> Trial.quote(setup.peers().resolve("mvapich/bin/mpiexec.hydra"));
            case SRUN -> "srun";
        };
    }

    /** The command up to the ranks' program. With no nodes the ranks are local, but srun's are on node1. */
    String start(Setup setup, int ranks, int nodes) {
        String hosts = hosts(ranks, nodes);
        // Hydra and this Slurm never bind. The others do unless a host is overfull, and the test hosts share their
        // cores.
        boolean wouldBind = nodes > 0 || ranks <= Runtime.getRuntime().availableProcessors();
        String mpirun = " --oversubscribe" + (wouldBind ? " --bind-to none" : "") + (nodes > 0 ? " -H " + hosts : "");
        String options = switch (this) {
            case MUSTER -> " run" + mpirun;
            case OPEN_MPI_4, OPEN_MPI_5 -> " --allow-run-as-root" + mpirun;
            case HYDRA, HYDRA_5, INTEL, MVAPICH -> nodes > 0 ? " -hosts " + hosts : "";
            case SRUN -> " --overcommit -N %1$d -w 'node[1-%1$d]'".formatted(Math.max(nodes, 1));
        };
        return program(setup) + options + " -n " + ranks + " ";
    }

    static String hosts(int ranks, int nodes) {
        return IntStream.rangeClosed(1, nodes)
                .mapToObj(node -> "node" + node + ":" + ranks / nodes)
                .collect(Collectors.joining(","));
    }

    String rankVariable() {
        return switch (this) {
            case MUSTER -> "MUSTER_RANK";
            case OPEN_MPI_4, OPEN_MPI_5 -> "OMPI_COMM_WORLD_RANK";
            case HYDRA, HYDRA_5, INTEL, MVAPICH -> "PMI_RANK";
            case SRUN -> "SLURM_PROCID";
        };
    }

    String tagOption() {
        return switch (this) {
            case MUSTER, OPEN_MPI_4, OPEN_MPI_5 -> "--tag-output ";
            case HYDRA, HYDRA_5, INTEL, MVAPICH, SRUN -> "-l ";
        };
    }
}
