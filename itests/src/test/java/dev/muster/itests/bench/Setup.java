package dev.muster.itests.bench;

import java.nio.file.Path;

/** Where things are: Muster's installation, what setup-peers installed, and a folder that goes when the benchmark ends. */
record Setup(Path home, Path peers, Path scratch) {
    Path muster() {
        return home.resolve("bin/muster");
    }

    Path mpirun() {
        return home.resolve("mpi/bin/mpirun");
    }

    /** Whether the trial runs this installation of Muster. */
    boolean isUsedBy(Trial trial) {
        return trial.command().contains(Trial.quote(muster()))
                || trial.command().contains(Trial.quote(mpirun()));
    }
}
