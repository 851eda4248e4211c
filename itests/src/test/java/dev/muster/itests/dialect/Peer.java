package dev.muster.itests.dialect;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A real launcher, and the dialect that stands in for it. */
enum Peer {
    OMPI4("ompi", "/usr/bin/mpirun.openmpi"),
    OMPI5("ompi", "ompi5/bin/mpirun"),
    HYDRA4("hydra", "/usr/bin/mpiexec.mpich"),
    HYDRA5("hydra", "mpich5/bin/mpiexec"),
    INTEL("intel", "intel/bin/mpiexec");

    final String dialect;

    /** Absolute, or within the folder of itests/tools/setup-peers. */
    final String program;

    Peer(String dialect, String program) {
        this.dialect = dialect;
        this.program = program;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isOpenMpi() {
        return dialect.equals("ompi");
    }

    /** The shell words that take the place of the real launcher's name. */
    String standIn(Path muster) {
        return "'" + muster + "/bin/muster' run --mca dialect " + dialect
                + (this == OMPI5 ? " --mca dialect_ompi_version 5" : "");
    }

    String rankVariable() {
        return isOpenMpi() ? "OMPI_COMM_WORLD_RANK" : "PMI_RANK";
    }

    /** The variables that drawn lines set, and those by which the launcher tells a script its place in the job. */
    List<String> comparedVariables() {
        return isOpenMpi()
                ? List.of(
                        "A",
                        "B",
                        "C",
                        "OMPI_MCA_btl",
                        "OMPI_COMM_WORLD_SIZE",
                        "OMPI_COMM_WORLD_LOCAL_RANK",
                        "OMPI_COMM_WORLD_LOCAL_SIZE",
                        "OMPI_COMM_WORLD_NODE_RANK")
                : List.of(
                        "A",
                        "B",
                        "C",
                        "I_MPI_FABRICS",
                        "OMP_NUM_THREADS",
                        "PMI_SIZE",
                        "MPI_LOCALRANKID",
                        "MPI_LOCALNRANKS");
    }

    /** The same seed and number always give the same line. */
    Line draw(long seed, int number) {
        Dice dice = new Dice(seed + " " + word() + " " + number);
        return isOpenMpi() ? new OmpiLines(this, dice).draw() : new HydraLines(this, dice).draw();
    }
}
