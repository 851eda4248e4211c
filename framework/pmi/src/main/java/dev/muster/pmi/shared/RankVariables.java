package dev.muster.pmi.shared;

import dev.muster.core.Environment;

/**
 * The variables that every built-in protocol sets. An MPI that finds no launcher runs each rank as a job of its own, so
 * these also make it ask, and fail, when its own protocol is switched off.
 */
public final class RankVariables {
    private RankVariables() {}

    public static void set(Environment environment) {
        environment.set("PMI_FD", 3);
        // MPICH 5 refuses to choose when it sees the variables of both PMI and PMIx.
        environment.setIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
        // Open MPI 4 otherwise looks for PMIx only under the launchers that it knows.
        environment.setIfAbsent("OMPI_MCA_schizo", "ompi");
    }
}
