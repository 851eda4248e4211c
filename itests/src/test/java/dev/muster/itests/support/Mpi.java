package dev.muster.itests.support;

import java.util.Locale;

/** The real MPI libraries. */
public enum Mpi {
    OMPI4,
    OMPI5,
    MPICH4,
    MPICH5,
    INTEL,
    MVAPICH;

    /** Keeps Open MPI from probing for fabrics, and its ranks from spinning on the cores that all test hosts share. */
    public static final String QUICK = "--mca pml ob1 --mca btl self,vader,tcp --mca mpi_yield_when_idle 1";

    /** itests/programs/mpi_check.c, built with this library. */
    public String check() {
        return Needs.peer("bin/check." + name().toLowerCase(Locale.ROOT));
    }

    /** itests/programs/mpi_spawn.c, built with this library. */
    public String spawn() {
        return Needs.peer("bin/spawn." + name().toLowerCase(Locale.ROOT));
    }
}
