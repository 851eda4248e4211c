package dev.muster.errmgr;

import dev.muster.core.Ranges;
import java.util.OptionalInt;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What an {@link Errmgr} can do to a job. Once the job is ending, nothing has any effect. The ranks of the jobs that it spawns are
 * numbered on after its own, here and in failures.
 */
@ProviderType
public interface JobControl {
    /** Ends every rank. The exit status is that of the first failure that no restart has made good. */
    void abort();

    /** The value of {@code --max-restarts}. */
    OptionalInt maxRestarts();

    /**
     * Returns the ranks that a failure has cost: its own, or those that ran on a lost node. The job does not end well
     * before each has been given up or restarted.
     */
    Ranges ranksOf(Failure failure);

    /** The job goes on without these ranks, and the exit status will tell. */
    void giveUp(Ranges ranks);

    /** As {@link #giveUp}, but their failure does not count towards the exit status, if any other rank still runs. */
    default void excuse(Ranges ranks) {
        giveUp(ranks);
    }

    /**
     * Starts failed ranks again, in their next epoch, while the others run on. Where the node is gone they go to free
     * slots elsewhere; with none, the job ends. Ranks that have not failed, or are being restarted, are passed over.
     *
     * @param elsewhere whether to prefer another node even if theirs is up
     */
    void restart(Ranges ranks, boolean elsewhere);

    /**
     * Ends the survivors, maps the job again, and starts every rank from the newest snapshot. Spawned jobs are ended, and
     * restarts of single ranks that are under way are dropped. Failures until then belong to this recovery, and are not passed on.
     */
    void restartAll();
}
