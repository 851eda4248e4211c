package dev.muster.itests.support;

import java.nio.file.Path;

/** Where the ranks run. What holds for a job must hold in each. */
public enum Site {
    LOCAL(""),
    /** Output and orders for node2 pass through node1. */
    REMOTE("-H node1:4,node2:4 --map-by node --mca routed_tree_radix 1");

    private final String options;

    Site(String options) {
        this.options = options;
    }

    /** In its scripts, {@code $RUN} stands for {@code muster run} with the options that put the ranks there. */
    public Muster muster(Path folder) {
        if (SlurmCluster.servesSites()) {
            // Outside a job, this machine takes any number of ranks.
            return SlurmCluster.inJob(this, folder)
                    .env("RUN", "muster run " + (this == LOCAL ? "--mca rmaps_base_oversubscribe true" : options));
        }
        return (this == LOCAL ? Muster.local() : Cluster.head()).in(folder).env("RUN", "muster run " + options);
    }
}
