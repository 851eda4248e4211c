package dev.muster.pmi.pmix.server;

import java.util.List;

/** The other jobs on a node, as one job deals with them. Only the daemon knows them all. */
public interface Neighbours {
    /**
     * Returns a node rank for each of the job's local ranks, which no other job's rank has.
     *
     * @param starter has libpmix serve this job, if it does not yet
     */
    List<Integer> join(Runnable starter);

    /** If the job has ranks here, has libpmix serve it without waiting for one to connect. Then calls back, or fails this job. */
    void start(String job, Runnable started);

    /** If the job that has spawned this one has chosen a libpmix here, takes the same: the two will meet. */
    default void followParent() {}

    void leave();
}
